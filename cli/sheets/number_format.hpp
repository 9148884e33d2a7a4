#pragma once

#include <string>
#include <string_view>

#include "holdfast/cli/sheets/sheet_row.hpp"

namespace holdfast::sheets {

/// How a workbook shows a number, as far as that changes what it means.
struct number_format {
  cell_kind kind = cell_kind::number;
  /// The format `00000` shows 731 as 00731.
  std::size_t digits_min = 0;

  /// One of those that a workbook uses without spelling them out.
  [[nodiscard]] static number_format built_in(int id);
  [[nodiscard]] static number_format from_code(std::string_view code);

  /// To the 15 digits that a spreadsheet keeps, so a longer number gets an exponent.
  [[nodiscard]] std::string text_of(double value) const;
};

}  // namespace holdfast::sheets
