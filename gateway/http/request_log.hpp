#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "holdfast/base/rate_limit.hpp"
#include "holdfast/base/time.hpp"
#include "holdfast/gateway/http/exchange.hpp"

namespace holdfast::http {

/// What is kept of a request until it is answered: what it asked for, and the caller's ids for it.
class request_label {
public:
  static constexpr std::array<std::string_view, 2> id_headers{"X-Request-Id", "traceparent"};
  using id_values = std::array<header_value, id_headers.size()>;

  /// An id that is too long, or is not printable ASCII, counts as absent.
  void assign(std::string_view method, std::string_view target, const id_values& ids);
  void clear() { assign({}, {}, {}); }

  /// Appends the ids to a response's headers.
  void echo(std::string& headers) const;

  [[nodiscard]] bool has_id() const;

  /// All that the caller wrote is quoted and escaped.
  [[nodiscard]] std::string to_text() const;

private:
  std::string call_;
  std::array<std::string, id_headers.size()> ids_;
};

/// Logs the requests that failed or were slow, but not so many that an overloaded node has that to do too.
class request_log {
public:
  using duration = std::chrono::steady_clock::duration;

  /// With 0, no request is slow.
  explicit request_log(millis slow);

  /// `took` leaves out any wait that the caller asked for.
  void note(const request_label& label, const response& reply, duration took);

private:
  millis slow_;
  rate_limiter lines_;
  std::int64_t left_out_ = 0;
};

}  // namespace holdfast::http
