#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include <boost/unordered/unordered_flat_set.hpp>

#include "holdfast/persistence/ledger_lookup.hpp"

namespace holdfast {

/// When a coordinator next has to sweep for holds that are due, and from where.
///
/// The deadlines themselves are in the index, so memory does not grow with the number of open holds. A sweep
/// reads a page of them or, if many are due, the next page while the last one is being expired. The cursor
/// moves only once all of a sweep's holds have been expired.
class expiry_schedule {
public:
  static constexpr std::size_t deadlines_per_page = 2'048;

  expiry_schedule() = default;

  /// Starts with a sweep, for what fell due while nobody was looking.
  explicit expiry_schedule(instant swept_until) : cursor_{swept_until}, next_due_(swept_until) {}

  /// Notes a deadline that has been committed. A short one may be behind the cursor already.
  void note(instant due);

  /// Notes a key that has been committed. Its record may then be out of date in the page that is being read.
  void note_change(digest key) {
    if (sweep_ && sweep_->is_reading) changed_.insert(key);
  }
  [[nodiscard]] bool has_changed_since_read(digest key) const { return changed_.contains(key); }

  /// When to read the next page: never, while there is no room for one.
  [[nodiscard]] instant next_read() const {
    return !sweep_ || sweep_->may_read_on() ? next_due_ : instant::max();
  }

  /// Every deadline before this has been dealt with.
  [[nodiscard]] instant swept_until() const { return cursor_.due; }
  [[nodiscard]] bool is_behind() const { return unsettled_due_ != instant::max(); }

  /// No hold that is still open was due before this.
  [[nodiscard]] instant earliest_due() const { return std::min(next_due_, unsettled_due_); }

  /// Returns where the page starts.
  [[nodiscard]] deadline_cursor begin_read();
  void on_page(const overdue_page& page, instant now);
  void on_read_failed(instant now);
  void on_expiry_done(bool succeeded, instant now);

private:
  struct sweep {
    deadline_cursor next;
    std::size_t expiries_awaited = 0;
    /// Late payments wait for the end of a sweep.
    int pages_left = 32;
    bool is_reading = false;
    bool has_failed = false;

    [[nodiscard]] bool may_read_on() const {
      return !is_reading && !has_failed && pages_left > 0 && expiries_awaited <= 2 * deadlines_per_page;
    }
  };

  void end_sweep_if_done(instant now);

  deadline_cursor cursor_;
  instant next_due_ = instant::max();
  std::optional<sweep> sweep_;
  boost::unordered_flat_set<digest> changed_;
  /// The first deadline of a sweep that is under way, or has failed.
  instant unsettled_due_ = instant::max();
};

}  // namespace holdfast
