#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace holdfast {

struct endpoint {
  std::string host;
  /// 0 lets the system choose.
  std::uint16_t port = 0;

  /// For a listener that is not wanted.
  [[nodiscard]] bool is_off() const { return host.empty(); }

  friend bool operator==(const endpoint&, const endpoint&) = default;
};

/// Reads HOST:PORT, with an IPv6 address in brackets.
[[nodiscard]] std::optional<endpoint> parse_endpoint(std::string_view text);
[[nodiscard]] std::string to_text(const endpoint& where);

}  // namespace holdfast
