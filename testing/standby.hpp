#pragma once

#include <functional>
#include <optional>

#include "holdfast/domain/values.hpp"
#include "holdfast/persistence/sql/connection.hpp"
#include "holdfast/testing/fault.hpp"
#include "holdfast/testing/timeline.hpp"

namespace holdfast::testing {

/// The synchronous standby of the simulated database. It can go away just before an append, which is then
/// there for all to read although nobody has confirmed it. No other commit succeeds until the standby is
/// back, or has been promoted without that append.
class standby {
public:
  /// `on_confirmed` is called if the append turns out to stay.
  standby(sql::connection& database, timeline& time, fault_counts& faults, std::function<void()> on_confirmed)
      : database_(database), time_(time), faults_(faults), on_confirmed_(std::move(on_confirmed)) {}

  /// `kind` is `commit_unconfirmed` or `history_shortened`.
  void miss_next_append(fault kind, millis duration) { planned_ = {kind, duration}; }
  void disarm() { planned_.reset(); }

  [[nodiscard]] bool was_away_since(instant moment) const { return is_away_ || back_at_ >= moment; }
  /// Each breaks every connection.
  [[nodiscard]] std::int64_t failovers() const { return failovers_; }

  // For connections.

  /// Says whether the next commit is an append to the journal.
  void before_append(bool is_append);
  /// Returns true if it has ended the open transaction itself, and its outcome is in doubt.
  [[nodiscard]] bool swallows_commit();

private:
  struct absence {
    fault kind;
    millis duration;
  };

  struct fence_row {
    position head = 0;
    position confirmed = 0;
    instant swept_until;
    position closed_until = 0;
    std::optional<instant> closed_before;
  };

  void come_back(fault kind, fence_row before);

  sql::connection& database_;
  timeline& time_;
  fault_counts& faults_;
  std::function<void()> on_confirmed_;
  std::optional<absence> planned_;
  std::optional<fence_row> before_append_;
  bool is_away_ = false;
  instant back_at_;
  std::int64_t failovers_ = 0;
};

}  // namespace holdfast::testing
