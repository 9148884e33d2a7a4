#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include "holdfast/persistence/ledger_reader.hpp"

namespace holdfast {

/// When a desk next has to sweep for holds that are due, and from where.
///
/// The deadlines themselves are in the index, so memory does not grow with the number of open holds. A sweep
/// reads one page of them. The cursor passes a page only once all of its holds have been expired.
class expiry_schedule {
public:
  expiry_schedule() = default;

  /// Starts with a sweep, for what fell due while nobody was looking.
  explicit expiry_schedule(instant swept_until) : cursor_{swept_until}, next_due_(swept_until) {}

  /// Notes a deadline that has been committed. A short one may be behind the cursor already.
  void note(instant due);

  /// When the next sweep is due: never, while one is under way.
  [[nodiscard]] instant next_sweep() const { return sweep_ ? instant::max() : next_due_; }

  /// Every deadline before this has been dealt with.
  [[nodiscard]] instant swept_until() const { return cursor_.due; }
  [[nodiscard]] bool is_behind() const { return unsettled_due_ != instant::max(); }

  /// No hold that is still open was due before this.
  [[nodiscard]] instant earliest_due() const { return std::min(next_due_, unsettled_due_); }

  /// Returns where the sweep starts.
  [[nodiscard]] deadline_cursor begin_sweep();
  void on_page(const overdue_page& page, instant now);
  void on_sweep_failed(instant now);
  void on_expiry_done(bool succeeded, instant now);

private:
  struct sweep {
    deadline_cursor next{instant::max()};
    std::size_t expiries_awaited = 0;
    bool has_failed = false;
  };

  void end_sweep(instant now);

  deadline_cursor cursor_;
  instant next_due_ = instant::max();
  std::optional<sweep> sweep_;
  /// The first deadline of a sweep that is under way, or has failed.
  instant unsettled_due_ = instant::max();
};

}  // namespace holdfast
