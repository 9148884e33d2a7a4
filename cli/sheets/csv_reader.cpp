#include "holdfast/cli/sheets/csv_reader.hpp"

#include <algorithm>
#include <utility>

#include "holdfast/cli/sheets/cells.hpp"
#include "holdfast/cli/sheets/limits.hpp"
#include "holdfast/cli/sheets/terminal.hpp"

namespace holdfast::sheets {
namespace {

constexpr unsigned char lenient_options = CSV_REPALL_NL;
constexpr unsigned char strict_options = CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI;
constexpr std::size_t cell_buffer_step_bytes = std::size_t{64} << 10;

}  // namespace

csv_reader::csv_reader(csv_dialect dialect, row_visitor visit) : dialect_(dialect), visit_(std::move(visit)) {
  csv_init(&parser_, strict_options);
  csv_set_delim(&parser_, dialect.separator);
  csv_set_blk_size(&parser_, cell_buffer_step_bytes);
  if (!dialect.has_quoting) csv_set_quote(&parser_, '\0');
}

csv_reader::~csv_reader() {
  csv_free(&parser_);
}

void csv_reader::feed(std::string_view text) {
  for (text.remove_prefix(parse(text, strict_options)); !text.empty();
       text.remove_prefix(parse(text, strict_options))) {
    if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc{};
    // Strict parsing stops at a stray quote, which is how we learn of it.
    if (parser_.quoted != 0) has_stray_quote_ = true;
    text.remove_prefix(parse(text.substr(0, 1), lenient_options));
  }
  if (csv_get_buffer_size(&parser_) > cell_bytes_max)
    give_up("row {} has a cell of over {} MiB; is a quote left open?", row_.number, cell_bytes_max >> 20);
}

void csv_reader::finish() {
  csv_set_opts(&parser_, strict_options);
  if (csv_fini(&parser_, on_cell, on_row, this) != 0) refuse_quote();
  if (failure_) std::rethrow_exception(failure_);
}

std::size_t csv_reader::parse(std::string_view text, unsigned char options) {
  csv_set_opts(&parser_, options);
  const std::size_t taken = csv_parse(&parser_, text.data(), text.size(), on_cell, on_row, this);
  if (failure_) std::rethrow_exception(failure_);
  return taken;
}

template <class Step>
void csv_reader::shielded(Step step) {
  try {
    if (!failure_) step();
  } catch (...) {
    failure_ = std::current_exception();
  }
}

void csv_reader::on_cell(void* bytes, std::size_t size, void* self) {
  auto* reader = static_cast<csv_reader*>(self);
  reader->shielded([&] { reader->add_cell({static_cast<const char*>(bytes), size}); });
}

void csv_reader::on_row(int ending, void* self) {
  auto* reader = static_cast<csv_reader*>(self);
  reader->shielded([&] { reader->end_row(ending); });
}

void csv_reader::add_cell(std::string_view cell) {
  if (std::exchange(has_stray_quote_, false) &&
      cell.find_first_of(std::string{dialect_.separator, '\r', '\n'}) != std::string_view::npos) {
    refuse_quote();
  }
  if (row_.cells.size() == cells_per_row_max)
    give_up("row {} has more than {} cells", row_.number, fmt::group_digits(cells_per_row_max));
  // A spreadsheet that saves such a file again adds quotes of its own.
  if (!dialect_.has_quoting && cell.size() > 1 && cell.front() == '"' && cell.back() == '"')
    cell = cell.substr(1, cell.size() - 2);
  row_.cells.emplace_back(trimmed(cell));
}

void csv_reader::end_row(int ending) {
  if (std::exchange(last_ending_, ending) == '\r' && ending == '\n' && row_.cells.empty()) return;
  if (!std::ranges::all_of(row_.cells, &std::string::empty)) visit_(row_);
  row_.cells.clear();
  ++row_.number;
}

void csv_reader::refuse_quote() const {
  give_up("row {} opens a quote that it does not close; write a quote within a quoted cell twice",
          row_.number);
}

}  // namespace holdfast::sheets
