#pragma once

#include <optional>
#include <string>

#include "holdfast/base/time.hpp"

namespace holdfast::sheets {

struct export_options {
  /// stock, availability, holds, movements, waiters or kits.
  std::string table = "stock";
  std::string url;
  /// Empty for standard output.
  std::string output;
  std::optional<std::string> sku;
  bool has_bom = false;
  std::optional<std::string> channel;
  std::optional<instant> as_of;
  /// The period of the movements, which includes the first and not the second.
  std::optional<instant> since;
  std::optional<instant> until;
  /// The folder of the history that has left the ledger, or empty.
  std::string archive;
};

/// Writes a table as CSV, a page at a time. Throws what the user is to be told of a failure.
void run_export(const export_options& options);

}  // namespace holdfast::sheets
