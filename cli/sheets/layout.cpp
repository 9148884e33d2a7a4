#include "holdfast/cli/sheets/layout.hpp"

#include "holdfast/cli/sheets/header_candidate.hpp"
#include "holdfast/cli/sheets/limits.hpp"
#include "holdfast/cli/sheets/shop_exports.hpp"
#include "holdfast/cli/sheets/terminal.hpp"

namespace holdfast::sheets {
namespace {

/// The start of a file, split in one way.
struct split_rows {
  std::optional<csv_dialect> dialect;
  std::vector<sheet_row> rows;
};

split_rows split(std::string_view start, csv_dialect dialect) {
  std::vector<sheet_row> rows;
  csv_reader reader{dialect, [&](const sheet_row& found) {
                      if (rows.size() < header_rows_max) rows.push_back(found);
                    }};
  try {
    reader.feed(start);
    reader.finish();
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch)
    // The separator may be the wrong one. If not, reading the whole file meets the same fault.
  }
  return {dialect, std::move(rows)};
}

sheet_layout likeliest_layout(const std::vector<split_rows>& ways, const sheet_options& options) {
  std::optional<header_candidate> best;
  const split_rows* best_way = nullptr;
  for (const split_rows& way : ways) {
    for (const sheet_row& header : way.rows) {
      header_candidate candidate{header, options};
      if (way.dialect && !way.dialect->has_quoting && !has_amazon_prose(candidate.names())) continue;
      if (best && candidate.likelihood() <= best->likelihood()) continue;
      best = std::move(candidate);
      best_way = &way;
    }
  }
  if (!best) give_up("nothing to import: the file is empty, or its first row leaves a quote open");
  sheet_layout layout = best->layout(best_way->rows);
  layout.dialect = best_way->dialect;
  return layout;
}

std::string warehouse_source(const sheet_layout& layout, const sheet_options& options) {
  if (layout.quantities.front().warehouse)
    return fmt::format("each in its column's warehouse{}", options.warehouse ? " (not --warehouse)" : "");
  if (!layout.warehouse) return "all in the warehouse " + shown(options.warehouse.value_or("main"));
  return "warehouses from " + shown(layout.header.at(*layout.warehouse)) +
         (options.warehouse ? ", or " + shown(*options.warehouse) + " where that is empty" : "");
}

}  // namespace

std::vector<std::string> sheet_layout::quantity_headers() const {
  std::vector<std::string> headers;
  for (const quantity_source& source : quantities) {
    if (source.recount) headers.emplace_back(header.at(*source.recount));
    headers.emplace_back(header.at(source.column));
  }
  return headers;
}

sheet_layout find_layout(std::string_view start, const sheet_options& options) {
  std::vector<split_rows> ways;
  if (options.separator.value_or('\t') == '\t') ways.push_back(split(start, {'\t', false}));
  for (const char separator : options.separator ? std::string{*options.separator} : ",;\t")
    ways.push_back(split(start, {separator}));
  return likeliest_layout(ways, options);
}

sheet_layout find_layout(const std::vector<sheet_row>& first_rows, const sheet_options& options) {
  return likeliest_layout({{std::nullopt, first_rows}}, options);
}

std::string columns_read(const sheet_layout& layout, const sheet_options& options) {
  const std::optional<std::size_t> unsellable = layout.quantities.front().unsellable;
  return fmt::format("SKUs from {}, quantities from {}{}, {}", shown(layout.header.at(layout.sku)),
                     header_listing(layout.quantity_headers()),
                     unsellable ? " less " + shown(layout.header.at(*unsellable)) : "",
                     warehouse_source(layout, options));
}

}  // namespace holdfast::sheets
