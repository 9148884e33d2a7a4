#pragma once

#include <optional>
#include <string>

namespace holdfast::sheets {

struct export_options {
  /// stock, holds, movements, waiters or kits.
  std::string table = "stock";
  std::string url;
  /// Empty for standard output.
  std::string output;
  std::optional<std::string> sku;
  bool has_bom = false;
};

/// Writes a table as CSV, a page at a time. Throws what the user is to be told of a failure.
void run_export(const export_options& options);

}  // namespace holdfast::sheets
