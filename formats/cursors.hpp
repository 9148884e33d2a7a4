#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "holdfast/domain/stock/availability_queries.hpp"
#include "holdfast/domain/values.hpp"

namespace holdfast {

/// It must have its seal.
[[nodiscard]] std::string to_text(const bookmark& mark);

/// Also reads a bare position.
[[nodiscard]] std::optional<bookmark> parse_bookmark(std::string_view text);

[[nodiscard]] std::string to_text(const availability_cursor& cursor);
[[nodiscard]] std::optional<availability_cursor> parse_availability_cursor(std::string_view text);

}  // namespace holdfast
