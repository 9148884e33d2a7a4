#include "holdfast/cli/sheets/worksheet.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include <boost/locale/utf.hpp>

#include "holdfast/base/numbers.hpp"
#include "holdfast/cli/sheets/cells.hpp"
#include "holdfast/cli/sheets/limits.hpp"
#include "holdfast/cli/sheets/terminal.hpp"
#include "holdfast/domain/limits.hpp"

namespace holdfast::sheets {
namespace {

/// A workbook writes what XML cannot hold as `_x000D_`.
std::string unescaped(std::string_view text) {
  constexpr std::size_t escape_bytes = 7;
  std::string plain;
  for (std::size_t at = 0;
       (at = text.find("_x")) != std::string_view::npos && at + escape_bytes <= text.size();) {
    std::uint16_t letter = 0;
    const char* last = &text[at + escape_bytes - 1];
    const bool is_escape = *last == '_' && std::from_chars(&text[at + 2], last, letter, 16).ptr == last;
    plain += text.substr(0, is_escape ? at : at + 1);
    if (is_escape) boost::locale::utf::utf_traits<char>::encode(letter, std::back_inserter(plain));
    text.remove_prefix(at + (is_escape ? escape_bytes : 1));
  }
  return plain += text;
}

struct cell_address {
  /// From 0.
  std::size_t column = 0;
  std::int64_t row = 0;

  friend auto operator<=>(const cell_address&, const cell_address&) = default;
};

/// Reads "AB12".
cell_address address_in(std::string_view text) {
  constexpr std::size_t letters_max = 3;
  const std::size_t letters = std::min(text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"), text.size());
  if (letters == 0 || letters > letters_max) refuse_damaged_workbook("it has a cell at " + shown(text));
  std::size_t column = 0;
  for (const char letter : text.substr(0, letters)) column = column * 26 + (letter - 'A' + 1);
  return {column - 1, parse_number<std::int32_t>(text.substr(letters)).value_or(0)};
}

/// Turns the tags of a sheet into rows.
class row_builder {
public:
  row_builder(const workbook_tables& tables, row_visitor visit) : tables_(tables), visit_(std::move(visit)) {}

  [[nodiscard]] xml_visitor visitor() {
    return {[this](const xml_tag& tag) { on_start(tag); },
            [this](std::string_view name, std::string_view text) { on_end(name, text); }};
  }

private:
  void on_start(const xml_tag& tag) {
    text_.on_start(tag.name());
    // A row or a cell without an address follows the one before.
    if (tag.name() == "row") {
      const auto number = parse_number<std::int32_t>(tag.attribute("r"));
      row_.number = number ? *number : row_.number + 1;
      row_.cells.clear();
      row_.kinds.clear();
      next_column_ = 0;
    } else if (tag.name() == "c") {
      if (const std::string_view address = tag.attribute("r"); !address.empty())
        next_column_ = address_in(address).column;
      type_ = tag.attribute("t");
      style_ = parse_number<std::size_t>(tag.attribute("s")).value_or(0);
      has_formula_ = has_value_ = false;
    }
  }

  void on_end(std::string_view name, std::string_view text) {
    text_.on_end(name, text);
    if (name == "f") has_formula_ = true;
    if (name == "v") {
      text_.add(text);
      has_value_ = !text.empty() || type_ == "str";
    }
    if (name == "c") end_cell(text_.take());
    if (name == "row" && !row_.cells.empty()) visit_(row_);
  }

  void end_cell(const std::string& stored) {
    const std::size_t column = next_column_++;
    if (has_formula_ && (!has_value_ || (tables_.awaits_calculation && stored == "0")))
      return put(column, "=", cell_kind::uncalculated);
    if (stored.empty()) return;
    if (type_ == "s") return put(column, shared_string(stored), cell_kind::text);
    if (type_ == "b") return put(column, stored == "0" ? "FALSE" : "TRUE", cell_kind::text);
    if (type_ == "e") return put(column, stored, cell_kind::error);
    if (type_ == "d") return put(column, stored, cell_kind::date);

    double value = 0;
    const char* end = stored.data() + stored.size();
    if ((!type_.empty() && type_ != "n") ||
        std::from_chars(stored.data(), end, value) != std::from_chars_result{end, {}})
      return put(column, stored, cell_kind::text);
    const number_format format = style_ < tables_.formats.size() ? tables_.formats[style_] : number_format{};
    put(column, format.text_of(value), format.kind);
  }

  [[nodiscard]] std::string_view shared_string(std::string_view number) const {
    const std::vector<std::uint32_t>& bounds = tables_.string_bounds;
    const std::size_t index = parse_number<std::size_t>(number).value_or(bounds.size());
    if (index >= bounds.size() - 1) refuse_damaged_workbook("a cell's text is missing");
    return std::string_view{tables_.strings}.substr(bounds[index], bounds[index + 1] - bounds[index]);
  }

  void put(std::size_t column, std::string_view text, cell_kind kind) {
    if (column >= cells_per_row_max)
      give_up("row {} has more than {} cells", row_.number, fmt::group_digits(cells_per_row_max));
    // As CSV would have it, since many cells may refer to one long text, or lie far apart.
    bytes_ += std::ssize(text) +
              std::max<std::int64_t>(static_cast<std::int64_t>(column) - std::ssize(row_.cells), 0);
    if (bytes_ > sheet_bytes_max)
      give_up("the sheet's cells hold more than the limit of {} GiB; split it", sheet_bytes_max >> 30);
    text = trimmed(text);
    if (text.empty()) return;
    row_.cells.resize(std::max(row_.cells.size(), column + 1));
    row_.kinds.resize(row_.cells.size());
    row_.cells[column] = text;
    row_.kinds[column] = kind;
  }

  const workbook_tables& tables_;
  row_visitor visit_;
  sheet_row row_{.number = 0};
  std::int64_t bytes_ = 0;

  std::size_t next_column_ = 0;
  std::string type_;
  std::size_t style_ = 0;
  rich_text text_;
  bool has_formula_ = false;
  bool has_value_ = false;
};

/// Gives a cell's text to the cells below that are merged with it, as a warehouse's name often is.
class merged_cells {
public:
  /// A sheet lists them after its rows, so this reads all of it.
  explicit merged_cells(const worksheet& sheet) {
    std::int64_t rows = 0;
    bool is_row_counted = false;
    const auto on_start = [&](const xml_tag& tag) {
      if (tag.name() == "row") is_row_counted = false;
      if ((tag.name() == "v" || tag.name() == "t") && !std::exchange(is_row_counted, true))
        require_rows_within_limit(++rows - std::int64_t{header_rows_max});
      if (tag.name() == "mergeCell") add(tag.attribute("ref"));
    };
    sheet.archive.read(sheet.part, {on_start});
  }

  void visit_filled(const sheet_row& given, const row_visitor& visit) {
    if (last_rows_.empty()) return visit(given);
    row_ = given;
    std::erase_if(open_, [&](const auto& each) { return each.second.last_row < given.number; });
    for (const auto& [column, above] : open_) {
      row_.cells.resize(std::max(row_.cells.size(), column + 1));
      row_.kinds.resize(row_.cells.size());
      row_.cells[column] = above.text;
      row_.kinds[column] = above.kind;
    }
    for (std::size_t column = 0; column < given.cells.size(); ++column) {
      const auto merge = last_rows_.find({column, given.number});
      if (merge == last_rows_.end()) continue;
      const cell_kind kind = given.kinds[column];
      // A longer text is no name, and need not be copied whole to be refused.
      open_[column] = {merge->second, given.cells[column].substr(0, 2 * name_bytes_max),
                       kind == cell_kind::text || kind == cell_kind::number ? cell_kind::merged : kind};
    }
    visit(row_);
  }

private:
  struct top_cell {
    std::int64_t last_row = 0;
    std::string text;
    cell_kind kind = cell_kind::merged;
  };

  void add(std::string_view range) {
    const cell_address first = address_in(range.substr(0, range.find(':')));
    const cell_address last = address_in(range.substr(range.find(':') + 1));
    if (last.row > first.row) last_rows_[first] = last.row;
  }

  /// By each merge's first cell.
  std::map<cell_address, std::int64_t> last_rows_;
  /// By column.
  std::map<std::size_t, top_cell> open_;
  sheet_row row_;
};

}  // namespace

void rich_text::on_end(std::string_view name, std::string_view text) {
  if (name == "rPh") is_phonetic_ = false;
  if (name == "t" && !is_phonetic_) add(text);
}

void rich_text::add(std::string_view text) {
  text_ += text;
  if (text_.size() > cell_bytes_max) give_up("the workbook has a cell of over {} MiB", cell_bytes_max >> 20);
}

std::string rich_text::take() {
  return unescaped(std::exchange(text_, {}));
}

std::vector<sheet_row> worksheet::first_rows(std::size_t count) const {
  std::vector<sheet_row> rows;
  row_builder builder{tables, [&](const sheet_row& found) { rows.push_back(found); }};
  xml_visitor visitor = builder.visitor();
  visitor.has_enough = [&] { return rows.size() >= count; };
  archive.read(part, visitor);
  return rows;
}

void worksheet::for_each_row(const row_visitor& visit) const {
  merged_cells merges{*this};
  row_builder builder{tables, [&](const sheet_row& found) { merges.visit_filled(found, visit); }};
  archive.read(part, builder.visitor());
}

}  // namespace holdfast::sheets
