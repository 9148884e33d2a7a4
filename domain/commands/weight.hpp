#pragma once

#include <cstddef>
#include <cstdint>

#include "holdfast/domain/journal/batch_entry.hpp"

namespace holdfast {

// Queues and batches are bounded by weight, so that a few large orders count as many small ones do.

[[nodiscard]] constexpr std::int64_t weight_of_lines(std::size_t count) {
  return static_cast<std::int64_t>(count / 4);
}

[[nodiscard]] inline std::size_t count_of(const std::vector<warehouse_name>& names) {
  return names.size();
}

[[nodiscard]] inline std::size_t count_of(const std::optional<std::vector<warehouse_name>>& names) {
  return names ? names->size() : 0;
}

[[nodiscard]] inline std::int64_t weight_of(const command& request) {
  const auto count_lines = [](const auto& each) -> std::size_t {
    if constexpr (requires { each.one_warehouse; }) {
      // The writer may have to look through every warehouse for it.
      const bool is_searching = std::optional<bool>{each.one_warehouse}.value_or(false);
      return each.lines.size() + (is_searching ? 32 : 0) + count_of(each.warehouses);
    }
    if constexpr (requires { each.wanted; }) return each.wanted.lines.size();
    if constexpr (requires { each.part.lines; }) return each.part.lines.size();
    if constexpr (requires { each.part->lines; }) return each.part ? each.part->lines.size() : 0;
    if constexpr (requires { each.rules.skus; }) return each.rules.skus.size();
    if constexpr (requires { each.rules.components; }) return each.rules.components.size();
    return 0;
  };
  return 1 + weight_of_lines(std::visit(count_lines, request));
}

[[nodiscard]] inline std::int64_t weight_of(const record& stored) {
  const auto* hold = std::get_if<reservation>(&stored);
  return hold != nullptr ? weight_of_lines(hold->lines.size() + hold->steps.size() +
                                           hold->details->source.warehouses->size())
                         : 0;
}

}  // namespace holdfast
