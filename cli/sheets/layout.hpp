#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "holdfast/cli/sheets/csv_reader.hpp"
#include "holdfast/cli/sheets/sheet_options.hpp"

namespace holdfast::sheets {

/// Where a file keeps what. Columns count from 0.
struct sheet_layout {
  csv_dialect dialect;
  csv_row header;

  std::size_t sku = 0;
  /// One, unless the file has a column per location.
  std::vector<std::size_t> quantities;
  std::optional<std::size_t> warehouse;
  /// Shopify's "On hand (new)", which wins where it is filled in.
  std::optional<std::size_t> new_quantity;
  /// Magento's, where 0 takes a row out of stock.
  std::optional<std::size_t> status;

  /// Odoo writes a product as "[SKU] Name".
  bool has_sku_in_brackets = false;
  /// A quantity's header is the name of its warehouse.
  bool has_column_per_location = false;
  /// The quantities leave out the units of open orders.
  bool is_net = false;
};

/// Finds the separator and the header in the start of a file. Throws, naming the flags that would help, if
/// there is no header or if it can be read in two ways.
[[nodiscard]] sheet_layout find_layout(std::string_view start, const sheet_options& options);

}  // namespace holdfast::sheets
