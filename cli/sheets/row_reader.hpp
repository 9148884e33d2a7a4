#pragma once

#include <optional>
#include <set>
#include <string_view>

#include "holdfast/cli/sheets/stock_sheet.hpp"

namespace holdfast::sheets {

/// Turns the rows below the header into a sheet's counts and remarks, each row on its own.
class row_reader {
public:
  /// `sheet` has its layout.
  row_reader(stock_sheet& sheet, const sheet_options& options);

  void read(const csv_row& cells);

private:
  [[nodiscard]] std::string_view sku_in(const csv_row& cells) const;
  [[nodiscard]] std::string_view warehouse_in(const csv_row& cells, std::size_t column) const;
  [[nodiscard]] bool is_an_item(const csv_row& cells) const;
  [[nodiscard]] std::optional<std::string> fault_in(const csv_row& cells, const listed_count& listed) const;

  void read_count(const csv_row& cells, std::size_t column);
  void keep(listed_count listed);

  stock_sheet& sheet_;
  const sheet_layout& layout_;
  const sheet_options& options_;
  std::optional<char> decimal_mark_;
  std::set<std::string_view> warehouses_;
};

}  // namespace holdfast::sheets
