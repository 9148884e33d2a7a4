#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace holdfast {

using millis = std::chrono::milliseconds;
using instant = std::chrono::sys_time<millis>;

/// RFC 3339 in UTC, with milliseconds.
[[nodiscard]] std::string format_time(instant moment);

/// Reads RFC 3339 with any offset. Digits below a millisecond are dropped.
[[nodiscard]] std::optional<instant> parse_time(std::string_view text);

/// The source of the time of day. It is passed in, so that tests can set it.
class wall_clock {
public:
  virtual ~wall_clock() = default;
  [[nodiscard]] virtual instant now() const = 0;
};

}  // namespace holdfast
