#pragma once

#include <cstddef>
#include <cstdint>

#include "holdfast/domain/journal/batch_entry.hpp"

namespace holdfast {

// Queues and batches are bounded by weight, so that a few large orders count as many small ones do.

[[nodiscard]] constexpr std::int64_t weight_of_lines(std::size_t count) {
  return static_cast<std::int64_t>(count / 4);
}

[[nodiscard]] inline std::int64_t weight_of(const command& request) {
  const auto count_lines = [](const auto& each) -> std::size_t {
    if constexpr (requires { each.lines; }) return each.lines.size();
    if constexpr (requires { each.wanted; }) return each.wanted.lines.size();
    if constexpr (requires { each.part.lines; }) return each.part.lines.size();
    if constexpr (requires { each.part->lines; }) return each.part ? each.part->lines.size() : 0;
    return 0;
  };
  return 1 + weight_of_lines(std::visit(count_lines, request));
}

[[nodiscard]] inline std::int64_t weight_of(const record& stored) {
  const auto* hold = std::get_if<reservation>(&stored);
  return hold != nullptr ? weight_of_lines(hold->lines.size() + hold->steps.size()) : 0;
}

}  // namespace holdfast
