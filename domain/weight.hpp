#pragma once

#include <cstddef>
#include <cstdint>

#include "holdfast/domain/slip.hpp"

namespace holdfast {

// Queues and batches are bounded by weight, so that a few large orders count as many small ones do.

[[nodiscard]] constexpr std::int64_t weight_of_lines(std::size_t count) {
  return static_cast<std::int64_t>(count / 4);
}

[[nodiscard]] inline std::int64_t weight_of(const command& request) {
  const auto* wanted = std::get_if<reserve>(&request);
  return 1 + (wanted != nullptr ? weight_of_lines(wanted->lines.size()) : 0);
}

[[nodiscard]] inline std::int64_t weight_of(const record& stored) {
  const auto* hold = std::get_if<reservation>(&stored);
  return hold != nullptr ? weight_of_lines(hold->lines.size()) : 0;
}

}  // namespace holdfast
