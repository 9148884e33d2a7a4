#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace holdfast {

/// Reads a number that is all of `text`.
template <class Number>
[[nodiscard]] std::optional<Number> parse_number(std::string_view text) {
  Number value{};
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), value);
  return failure == std::errc{} && end == text.end() ? std::optional{value} : std::nullopt;
}

/// Reads a decimal number whose value is whole, such as `3`, `3.0` or `3e2`. It never rounds: `2.5` is
/// refused, and so is a fraction too small for a double to notice.
[[nodiscard]] std::optional<std::int64_t> parse_whole_number(std::string_view text);

}  // namespace holdfast
