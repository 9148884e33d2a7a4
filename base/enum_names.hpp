#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace holdfast {

/// The names of an enumeration whose values count up from 0.
template <class Enum, std::size_t Count>
struct enum_names {
  std::array<std::string_view, Count> texts;

  [[nodiscard]] std::string_view text_of(Enum value) const {
    return texts.at(static_cast<std::size_t>(value));
  }

  [[nodiscard]] std::optional<Enum> parse(std::string_view text) const {
    const auto found = std::ranges::find(texts, text);
    if (found == texts.end()) return std::nullopt;
    return static_cast<Enum>(found - texts.begin());
  }
};

}  // namespace holdfast
