#pragma once

#include <optional>

#include "holdfast/domain/commands/commands.hpp"
#include "holdfast/domain/commands/validator.hpp"

namespace holdfast {

/// Checks every value of a command, and brings it into the form that the rules expect: lines that repeat a
/// SKU and warehouse are summed, the lines of one SKU stand together, and quotas are in channel order.
[[nodiscard]] std::optional<problem> normalise(command& request);

}  // namespace holdfast
