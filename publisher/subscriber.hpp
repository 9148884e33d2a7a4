#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "holdfast/domain/values.hpp"

namespace holdfast {

/// How often a subscriber with nothing to do looks at the journal.
inline constexpr millis subscriber_poll_interval{50};

/// Carries the journal to one system outside.
class subscriber {
public:
  virtual ~subscriber() = default;

  /// Does a short stretch of work, and returns whether there is more to do at once. After a `storage_error`
  /// it is called again later.
  virtual bool step() = 0;

  /// Everything up to this entry has arrived.
  [[nodiscard]] virtual position reached() const = 0;

  /// What is going wrong, if the subscriber deals with that by itself.
  [[nodiscard]] virtual std::optional<std::string> failure() const { return std::nullopt; }
};

/// Says yes at most once in each interval, and the first time at once.
class pacer {
public:
  explicit pacer(millis interval) : interval_(interval) {}

  [[nodiscard]] bool is_due() {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_) return false;
    next_ = now + interval_;
    return true;
  }

  void make_due() { next_ = {}; }

private:
  millis interval_;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace holdfast
