#pragma once

#include <optional>
#include <string>

namespace holdfast::sheets {

/// What the user says about a file. What is left out is read from the file.
struct sheet_options {
  std::optional<std::string> sku_column;
  std::optional<std::string> quantity_column;
  /// Empty, to use none.
  std::optional<std::string> warehouse_column;
  /// For rows that name none.
  std::optional<std::string> warehouse;
  std::string encoding = "UTF-8";
  std::optional<char> separator;
  std::optional<char> decimal_mark;
  bool skips_invalid = false;
};

}  // namespace holdfast::sheets
