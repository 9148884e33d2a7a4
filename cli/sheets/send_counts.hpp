#pragma once

#include <optional>
#include <string>

#include "holdfast/cli/sheets/stock_sheet.hpp"

namespace holdfast::sheets {

struct send_options {
  std::string url;
  /// By default, the node's time when the sending starts.
  std::optional<instant> as_of;
  bool is_dry_run = false;
};

/// What came of the counts, besides the remarks.
struct send_outcome {
  std::string as_of;
  std::int64_t unchanged = 0;
  /// Applied by a try whose answer was lost, so that the figure before is not known.
  std::int64_t repeated = 0;
};

/// Sends every count of `sheet`, and adds to its remarks. Throws if the node stops answering.
[[nodiscard]] send_outcome send_counts(stock_sheet& sheet, const send_options& options);

}  // namespace holdfast::sheets
