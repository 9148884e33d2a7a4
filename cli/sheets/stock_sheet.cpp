#include "holdfast/cli/sheets/stock_sheet.hpp"

#include <algorithm>

#include "holdfast/cli/sheets/headers.hpp"
#include "holdfast/cli/sheets/repeats.hpp"
#include "holdfast/cli/sheets/row_reader.hpp"
#include "holdfast/cli/sheets/terminal.hpp"
#include "holdfast/cli/sheets/text_file.hpp"
#include "holdfast/cli/sheets/workbook.hpp"
#include "holdfast/domain/commands/validation.hpp"
#include "holdfast/domain/limits.hpp"

namespace holdfast::sheets {
namespace {

/// Visits all rows of a file.
using row_source = std::function<void(const row_visitor&)>;

void split_text(std::string piece, text_file& rest, csv_dialect dialect, const row_visitor& visit) {
  csv_reader reader{dialect, visit};
  for (; !piece.empty(); piece = rest.next_piece()) reader.feed(piece);
  reader.finish();
}

/// Visits the rows below the header, and returns how many there are.
std::int64_t for_each_row(const row_source& source, const sheet_layout& layout, const row_visitor& visit) {
  constexpr std::int64_t rows_per_redraw = 4'096;
  std::int64_t rows = 0;
  progress_line progress{"Rows read"};
  source([&](const sheet_row& cells) {
    if (cells.number <= layout.header.number) return;
    require_rows_within_limit(++rows);
    if (rows % rows_per_redraw == 0) progress.show(rows, 0);
    visit(cells);
  });
  return rows;
}

/// Returns a bound on the file's rows, having refused too many before any is stored.
std::int64_t count_rows(const std::filesystem::path& file, const std::string& encoding,
                        const sheet_layout& layout) {
  std::int64_t lines = 1;
  text_file skimmed{file, encoding};
  for (std::string piece; lines <= sheet_rows_max && !(piece = skimmed.next_piece()).empty();)
    lines += std::ranges::count(piece, '\n');
  if (lines <= sheet_rows_max) return lines;
  // Lines may be empty, or part of a cell.
  text_file parsed{file, encoding};
  return for_each_row(
      [&](const row_visitor& visit) { split_text(parsed.next_piece(), parsed, *layout.dialect, visit); },
      layout, [](const sheet_row&) {});
}

void require_few_warehouses(const std::vector<listed_count>& counts) {
  for (std::size_t at = warehouses_per_sku_max; at < counts.size(); ++at) {
    if (counts[at].sku != counts[at - warehouses_per_sku_max].sku) continue;
    give_up("{} is in more than the limit of {}", shown(counts[at].sku),
            counted(warehouses_per_sku_max, "warehouse"));
  }
}

std::string choice_of_columns(const sheet_layout& layout) {
  return "--sku-column, --quantity-column and --warehouse-column choose among " +
         header_listing(layout.header.cells) + ".";
}

/// Where most rows are invalid, the columns are probably the wrong ones, and the rest valid only by chance.
void judge_invalid_rows(stock_sheet& sheet, bool skips_invalid, bool has_disagreement) {
  std::vector<std::int64_t>& rows = sheet.invalid_rows;
  std::sort(rows.begin(), rows.end());
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  const bool are_most = 2 * std::ssize(rows) > sheet.rows_with_quantity;
  if (rows.empty() || (skips_invalid && !are_most)) return;
  give_up("nothing was imported, because of {}:{}\n{}{}", counted(std::ssize(rows), "invalid row"),
          example_lines(sheet.remarks.all().at(remark::invalid)),
          has_disagreement ? "If the rows of one stock are its lots or bins, --sum adds them up. " : "",
          are_most
              ? "Most rows are invalid, so they cannot be skipped. Mend the file, or read other columns: " +
                    choice_of_columns(sheet.layout)
              : "Mend the file, or pass --skip-invalid to import the rest.");
}

[[noreturn]] void refuse_as_empty(const stock_sheet& sheet) {
  if (sheet.rows == 0) give_up("nothing to import: there are no rows below the header");
  std::string reasons;
  for (const auto& [kind, found] : sheet.remarks.all()) {
    if (means_skipped(kind))
      reasons += fmt::format("\n{}: {}", words_for(kind).meaning, fmt::group_digits(found.count));
  }
  give_up("nothing to import: every row was skipped{}\n{}", reasons, choice_of_columns(sheet.layout));
}

/// Fills a sheet that has its layout. Each refusal says which columns were read.
void read_rows(stock_sheet& sheet, const row_source& source, const sheet_options& options) {
  try {
    row_reader reader{sheet, options};
    sheet.rows = for_each_row(source, sheet.layout, [&](const sheet_row& cells) { reader.read(cells); });
    const bool has_disagreement = settle_repeats(sheet, options.sums_repeats);
    require_few_warehouses(sheet.counts);
    judge_invalid_rows(sheet, options.skips_invalid, has_disagreement);
    if (sheet.counts.empty()) refuse_as_empty(sheet);
  } catch (const std::runtime_error& refused) {
    give_up("{}\nIt read {}.", refused.what(), columns_read(sheet.layout, options));
  }
}

stock_sheet read_workbook(const std::filesystem::path& file, const sheet_options& options) {
  const workbook book{file};
  const worksheet chosen = book.choose(options.sheet);
  stock_sheet sheet{.layout = find_layout(chosen.first_rows(header_rows_max), options)};
  read_rows(
      sheet, [&](const row_visitor& visit) { chosen.for_each_row(visit); }, options);
  return sheet;
}

stock_sheet read_text(const std::filesystem::path& file, const sheet_options& options) {
  text_file text{file, options.encoding};
  std::string start = text.next_piece();
  if (options.sheet) give_up("--sheet is for an .xlsx workbook, but the file is text");
  stock_sheet sheet{.layout = find_layout(start, options)};
  const auto source = [&](const row_visitor& visit) {
    // A pipe can be read only once, so it meets the limit as it goes.
    if (text.size() > 0) sheet.counts.reserve(count_rows(file, options.encoding, sheet.layout));
    split_text(std::move(start), text, *sheet.layout.dialect, visit);
  };
  read_rows(sheet, source, options);
  return sheet;
}

}  // namespace

std::string stock_label(const listed_count& listed) {
  return shown(listed.sku) + " in " + shown(listed.warehouse);
}

stock_sheet read_stock_sheet(const std::filesystem::path& file, const sheet_options& options) {
  if (options.warehouse) {
    if (const auto fault = fault_in_name(*options.warehouse)) give_up("--warehouse {}", *fault);
  }
  return is_workbook(file) ? read_workbook(file, options) : read_text(file, options);
}

}  // namespace holdfast::sheets
