#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "holdfast/base/shared_value.hpp"
#include "holdfast/domain/names.hpp"

namespace holdfast {

/// Rules for every SKU in one warehouse. The defaults are those of a warehouse without a definition.
struct warehouse_definition {
  warehouse_name name;
  bool sells = true;
  /// In name order. Without the list, any request may take from it.
  std::optional<std::vector<channel_name>> channels;
  std::optional<std::int64_t> priority;

  [[nodiscard]] bool serves(const std::optional<channel_name>& channel) const {
    return sells && (!channels || (channel && std::ranges::binary_search(*channels, *channel)));
  }

  friend bool operator==(const warehouse_definition&, const warehouse_definition&) = default;
};

using warehouse_rules = shared_value<warehouse_definition>;

}  // namespace holdfast
