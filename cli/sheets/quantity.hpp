#pragma once

#include <optional>
#include <string_view>

#include "holdfast/domain/values.hpp"

namespace holdfast::sheets {

struct quantity_cell {
  enum class reading { whole, negative, absent, not_stocked, ambiguous, fraction, too_large, text };

  reading is = reading::text;
  /// 0 unless it is `whole` or `negative`.
  units value = 0;
};

/// Reads a trimmed cell, and never rounds. Without a `decimal_mark`, either may be meant.
[[nodiscard]] quantity_cell read_quantity(std::string_view cell, std::optional<char> decimal_mark);

}  // namespace holdfast::sheets
