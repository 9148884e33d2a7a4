#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <utility>

#include "holdfast/base/time.hpp"

namespace holdfast {

/// The time by the ledger's clock, kept on a clock of this node's. Every node therefore judges a deadline
/// alike, however wrong its own time of day is.
class ledger_clock final : public wall_clock {
public:
  explicit ledger_clock(std::shared_ptr<const wall_clock> own) : own_(std::move(own)) {}

  instant now() const override { return own_->now() + offset_.load(); }

  /// Moves no further than it must to agree with `ask_ledger`, so that a slow reply does not set it back. A
  /// ledger that has no clock of its own changes nothing. For one thread at a time.
  void set_by(const auto& ask_ledger) {
    const instant asked_at = own_->now();
    const std::optional<instant> told = ask_ledger();
    if (told) offset_ = std::min(std::max(offset_.load(), *told - own_->now()), *told - asked_at);
  }

private:
  std::shared_ptr<const wall_clock> own_;
  std::atomic<millis> offset_{millis::zero()};
};

}  // namespace holdfast
