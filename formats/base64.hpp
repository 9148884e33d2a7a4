#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace holdfast {

[[nodiscard]] std::string to_base64(std::string_view bytes);
[[nodiscard]] std::optional<std::string> parse_base64(std::string_view text);

}  // namespace holdfast
