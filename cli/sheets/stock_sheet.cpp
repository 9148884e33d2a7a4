#include "holdfast/cli/sheets/stock_sheet.hpp"

#include <algorithm>
#include <tuple>

#include "holdfast/cli/sheets/headers.hpp"
#include "holdfast/cli/sheets/row_reader.hpp"
#include "holdfast/cli/sheets/terminal.hpp"
#include "holdfast/cli/sheets/text_file.hpp"
#include "holdfast/domain/commands/validation.hpp"
#include "holdfast/domain/limits.hpp"

namespace holdfast::sheets {
namespace {

/// Visits the rows below the header, and returns how many there are.
std::int64_t for_each_row(std::string piece, text_file& rest, const sheet_layout& layout,
                          const std::function<void(const csv_row&)>& visit) {
  std::int64_t rows = 0;
  csv_reader reader{layout.dialect, [&](const csv_row& cells) {
                      if (cells.number <= layout.header.number) return;
                      if (++rows > sheet_rows_max) {
                        give_up("the file has more than the limit of {}; split it",
                                counted(sheet_rows_max, "row"));
                      }
                      visit(cells);
                    }};
  progress_line progress{"Rows read"};
  for (; !piece.empty(); piece = rest.next_piece()) {
    reader.feed(piece);
    progress.show(rows, 0);
  }
  reader.finish();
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
  return for_each_row(parsed.next_piece(), parsed, layout, [](const csv_row&) {});
}

/// Leaves one count of a stock whose rows agree, and none of one whose rows differ.
void settle_repeats(stock_sheet& sheet) {
  std::vector<listed_count>& counts = sheet.counts;
  std::sort(counts.begin(), counts.end(), [](const listed_count& left, const listed_count& right) {
    return std::tie(left.sku, left.warehouse, left.row) < std::tie(right.sku, right.warehouse, right.row);
  });
  auto kept = counts.begin();
  for (auto first = counts.begin(); first != counts.end();) {
    const auto last = std::find_if(first, counts.end(), [&](const listed_count& other) {
      return other.sku != first->sku || other.warehouse != first->warehouse;
    });
    const auto rival =
        std::find_if(first, last, [&](const listed_count& other) { return other.on_hand != first->on_hand; });
    if (rival == last) {
      for (auto at = first + 1; at != last; ++at)
        sheet.remarks.add(remark::duplicate, at->row, [&] { return stock_label(*at); });
      *kept++ = *first;
    }
    for (auto at = first; rival != last && at != last; ++at) {
      const listed_count& other = at->on_hand == first->on_hand ? *rival : *first;
      sheet.remarks.add(remark::invalid, at->row, [&] {
        return fmt::format("{} is {} here, but {} in row {}", stock_label(*at), at->on_hand, other.on_hand,
                           other.row);
      });
    }
    first = last;
  }
  counts.erase(kept, counts.end());
}

void require_few_warehouses(const std::vector<listed_count>& counts) {
  for (std::size_t at = warehouses_per_sku_max; at < counts.size(); ++at) {
    if (counts[at].sku != counts[at - warehouses_per_sku_max].sku) continue;
    give_up("{} is in more than the limit of {}", shown(counts[at].sku),
            counted(warehouses_per_sku_max, "warehouse"));
  }
}

[[noreturn]] void refuse_as_empty(const stock_sheet& sheet) {
  if (sheet.rows == 0) give_up("nothing to import: there are no rows below the header");
  std::string reasons;
  for (const auto& [kind, found] : sheet.remarks.all()) {
    if (!means_skipped(kind)) continue;
    reasons += fmt::format("\n{}: {}", words_for(kind).meaning, fmt::group_digits(found.count));
    if (kind == remark::invalid) reasons += example_lines(found);
  }
  give_up(
      "nothing to import: every row was skipped{}\nSKUs were read from {} and quantities from {}. "
      "--sku-column and --quantity-column choose among {}",
      reasons, shown(sheet.layout.header.at(sheet.layout.sku)),
      shown(sheet.layout.header.at(sheet.layout.quantities.front())),
      header_listing(sheet.layout.header.cells));
}

}  // namespace

std::string stock_label(const listed_count& listed) {
  return shown(listed.sku) + " in " + shown(listed.warehouse);
}

stock_sheet read_stock_sheet(const std::filesystem::path& file, const sheet_options& options) {
  if (options.warehouse) {
    if (const auto fault = fault_in_name(*options.warehouse)) give_up("--warehouse {}", *fault);
  }
  text_file text{file, options.encoding};
  std::string start = text.next_piece();
  stock_sheet sheet{.layout = find_layout(start, options)};
  // A pipe can be read only once, so it meets the limit as it goes.
  if (text.size() > 0) sheet.counts.reserve(count_rows(file, options.encoding, sheet.layout));

  row_reader reader{sheet, options};
  sheet.rows =
      for_each_row(std::move(start), text, sheet.layout, [&](const csv_row& cells) { reader.read(cells); });
  settle_repeats(sheet);
  require_few_warehouses(sheet.counts);

  if (sheet.remarks.count(remark::invalid) > 0 && !options.skips_invalid) {
    const findings::tally& faults = sheet.remarks.all().at(remark::invalid);
    give_up(
        "nothing was imported, because of {}:{}\nMend the file, or pass --skip-invalid to import the rest.",
        counted(faults.count, "invalid row"), example_lines(faults));
  }
  if (sheet.counts.empty()) refuse_as_empty(sheet);
  return sheet;
}

}  // namespace holdfast::sheets
