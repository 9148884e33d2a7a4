#pragma once

#include <algorithm>
#include <utility>

#include "holdfast/actors/steady_time.hpp"
#include "holdfast/domain/values.hpp"

namespace holdfast {

/// When the writer wants a checkpoint. Each costs a write for every stock that has changed, so under load
/// they are few and large. A quiet ledger catches up at once, which keeps the view `stock_levels` cheap.
class checkpoint_schedule {
public:
  /// How often `on_tick` is called while there is a tail.
  static constexpr millis tick{400};

  checkpoint_schedule(position head, steady_time now) : reached_(head), wanted_(head), caught_up_at_(now) {}

  [[nodiscard]] position reached() const { return reached_; }

  /// Past this, no more is written, so that memory and the time to recover stay bounded.
  [[nodiscard]] bool is_tail_too_long(position head) const { return head - reached_ > tail_max; }

  void want(position head) { wanted_ = head; }

  void on_tick(position head, steady_time now) {
    has_failed_ = false;
    if (std::exchange(head_at_tick_, head) != head && now - caught_up_at_ < age_max) return;
    wanted_ = head;
    caught_up_at_ = now;
  }

  /// Returns whether to begin one now. There is one at a time.
  [[nodiscard]] bool begin(position head) {
    if (is_under_way_ || has_failed_ || (reached_ >= wanted_ && head - reached_ < usual_tail)) return false;
    return is_under_way_ = true;
  }

  void on_done(position reached) {
    is_under_way_ = false;
    reached_ = std::max(reached_, reached);
  }

  /// The next try waits for a tick.
  void on_failed() {
    is_under_way_ = false;
    has_failed_ = true;
  }

private:
  static constexpr position usual_tail = 524'288;
  static constexpr position tail_max = 4 * usual_tail;
  static constexpr millis age_max{5'000};

  position reached_;
  position wanted_;
  position head_at_tick_ = 0;
  steady_time caught_up_at_;
  bool is_under_way_ = false;
  bool has_failed_ = false;
};

}  // namespace holdfast
