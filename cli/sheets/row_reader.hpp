#pragma once

#include <optional>
#include <set>
#include <string_view>

#include "holdfast/cli/sheets/quantity.hpp"
#include "holdfast/cli/sheets/stock_sheet.hpp"

namespace holdfast::sheets {

/// Turns the rows below the header into a sheet's counts and remarks, each row on its own.
class row_reader {
public:
  /// `sheet` has its layout.
  row_reader(stock_sheet& sheet, const sheet_options& options);

  void read(const sheet_row& cells);

private:
  [[nodiscard]] std::string_view sku_in(const sheet_row& cells) const;
  [[nodiscard]] std::string_view warehouse_in(const sheet_row& cells, const quantity_source& source) const;
  [[nodiscard]] quantity_cell quantity_in(const sheet_row& cells, std::size_t column) const;
  [[nodiscard]] std::optional<remark> reason_to_skip(const sheet_row& cells) const;
  [[nodiscard]] bool is_out_of_stock(const sheet_row& cells) const;
  [[nodiscard]] std::optional<std::string> fault_in(const sheet_row& cells, const listed_count& listed) const;

  void read_count(const sheet_row& cells, const quantity_source& source);
  void note(remark kind, const listed_count& listed, const std::string& detail = {});
  void reject(const listed_count& listed, const std::string& fault);
  [[nodiscard]] listed_count stored(const listed_count& listed);

  stock_sheet& sheet_;
  const sheet_layout& layout_;
  const sheet_options& options_;
  std::optional<char> decimal_mark_;
  std::set<std::string_view> warehouses_;
  std::int64_t last_judged_row_ = 0;
};

}  // namespace holdfast::sheets
