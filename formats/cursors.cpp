#include "holdfast/formats/cursors.hpp"

#include <fmt/core.h>

#include "holdfast/base/numbers.hpp"

namespace holdfast {

std::string to_text(const bookmark& mark) {
  return fmt::format("{}-{}", mark.entry, mark.seal.value());
}

std::optional<bookmark> parse_bookmark(std::string_view text) {
  const std::size_t dash = text.find('-');
  const auto entry = parse_number<position>(text.substr(0, dash));
  if (!entry) return std::nullopt;
  if (dash == std::string_view::npos) return bookmark{*entry};
  const auto seal = parse_number<std::uint64_t>(text.substr(dash + 1));
  return seal ? std::optional{bookmark{*entry, seal}} : std::nullopt;
}

}  // namespace holdfast
