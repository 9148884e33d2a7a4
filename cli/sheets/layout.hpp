#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "holdfast/cli/sheets/csv_reader.hpp"
#include "holdfast/cli/sheets/sheet_options.hpp"

namespace holdfast::sheets {

/// Where a row has the units of one stock. Columns count from 0.
struct quantity_source {
  std::size_t column = 0;
  /// Shopify's "On hand (new)" or Square's "New Quantity", which wins where it is filled in.
  std::optional<std::size_t> recount;
  /// How many of the units cannot be sold.
  std::optional<std::size_t> unsellable;
  /// In a file with a column per location.
  std::optional<std::string> warehouse;
};

/// Where a file keeps what.
struct sheet_layout {
  /// None for a workbook.
  std::optional<csv_dialect> dialect;
  sheet_row header;

  std::size_t sku = 0;
  /// One, unless the file has a column per location.
  std::vector<quantity_source> quantities;
  std::optional<std::size_t> warehouse;

  /// Magento's, where 0 means out of stock.
  std::optional<std::size_t> status;
  /// Loyverse's "Track stock".
  std::optional<std::size_t> tracking;
  /// Amazon's, where damaged units have rows of their own.
  std::optional<std::size_t> condition;
  /// eBay's, where a row that lists several is their total.
  std::optional<std::size_t> variations;

  /// Odoo writes a product as "[SKU] Name".
  bool has_sku_in_brackets = false;
  /// Etsy writes the SKUs of all variations in one cell, beside one quantity.
  bool has_sku_lists = false;
  /// The quantities leave out the units of open orders.
  bool is_net = false;

  /// Those that a row's units may come from.
  [[nodiscard]] std::vector<std::string> quantity_headers() const;
};

// Each throws, naming the flags that would help, if there is no header or if it can be read in two ways.

/// Finds the separator and the header in the start of a text file.
[[nodiscard]] sheet_layout find_layout(std::string_view start, const sheet_options& options);
/// Finds the header among the first rows of a workbook's sheet.
[[nodiscard]] sheet_layout find_layout(const std::vector<sheet_row>& first_rows,
                                       const sheet_options& options);

/// "SKUs from 'sku', quantities from 'qty', all in the warehouse 'main'"
[[nodiscard]] std::string columns_read(const sheet_layout& layout, const sheet_options& options);

}  // namespace holdfast::sheets
