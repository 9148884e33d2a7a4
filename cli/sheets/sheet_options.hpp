#pragma once

#include <optional>
#include <string>
#include <vector>

namespace holdfast::sheets {

/// What the user says about a file. What is left out is read from the file.
struct sheet_options {
  std::optional<std::string> sku_column;
  /// If there are several, each is a warehouse's.
  std::vector<std::string> quantity_columns;
  /// Empty, to use none.
  std::optional<std::string> warehouse_column;
  /// For rows that name none.
  std::optional<std::string> warehouse;
  std::string encoding = "UTF-8";
  std::optional<char> separator;
  std::optional<char> decimal_mark;
  /// Of a workbook.
  std::optional<std::string> sheet;
  bool sums_repeats = false;
  bool skips_invalid = false;
};

}  // namespace holdfast::sheets
