#pragma once

#include <optional>
#include <string_view>

#include "holdfast/domain/commands/commands.hpp"

namespace holdfast {

/// Checks every value of a command, and brings it into the form that the rules expect: lines that repeat a
/// SKU and warehouse are summed, the lines of one SKU stand together, and quotas are in channel order.
[[nodiscard]] std::optional<problem> normalise(command& request);

/// Why `text` cannot be an id, SKU, warehouse, channel or customer, as words that follow the field's name.
[[nodiscard]] std::optional<std::string> fault_in_name(std::string_view text);

}  // namespace holdfast
