#pragma once

#include <string>
#include <string_view>

#include "holdfast/domain/journal/effects.hpp"

namespace holdfast {

// Effects are stored as JSON, since the view `stock_levels` reads them: an object with a list for each kind
// that has any, whose items are lists of fields. A new field is appended.

[[nodiscard]] std::string encode_effects(const commit_effects& effects);

/// Throws `std::exception` if the text is damaged.
[[nodiscard]] commit_effects decode_effects(std::string_view text);

}  // namespace holdfast
