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

/// The same form for a column that holds a list, which is null for an empty one.
template <class Item>
[[nodiscard]] std::optional<std::string> encode_list(const std::vector<Item>& items);
/// Throws `storage_error` if the text is damaged.
template <class Item>
void decode_list(std::string_view text, std::vector<Item>& items);

}  // namespace holdfast
