#include "holdfast/actors/coordinator/expiry_schedule.hpp"

#include <algorithm>
#include <utility>

namespace holdfast {
namespace {

constexpr millis retry_delay{50};

}  // namespace

void expiry_schedule::note(instant due) {
  next_due_ = std::min(next_due_, due);
  cursor_ = std::min(cursor_, deadline_cursor{due});
  // The sweep under way may have read the index before this deadline was in it.
  if (sweep_) sweep_->next = std::min(sweep_->next, deadline_cursor{due});
}

deadline_cursor expiry_schedule::begin_read() {
  if (!sweep_) sweep_.emplace(sweep{cursor_});
  sweep_->is_reading = true;
  changed_.clear();
  unsettled_due_ = earliest_due();
  next_due_ = instant::max();
  return std::exchange(sweep_->next, {instant::max()});
}

void expiry_schedule::on_page(const overdue_page& page, instant now) {
  sweep_->is_reading = false;
  sweep_->next = std::min(sweep_->next, page.next);
  sweep_->expiries_awaited += page.holds.size();
  sweep_->pages_left = page.is_full ? sweep_->pages_left - 1 : 0;
  next_due_ = std::min(next_due_, page.next_due.value_or(instant::max()));
  end_sweep_if_done(now);
}

void expiry_schedule::on_read_failed(instant now) {
  sweep_->is_reading = false;
  sweep_->has_failed = true;
  end_sweep_if_done(now);
}

void expiry_schedule::on_expiry_done(bool succeeded, instant now) {
  if (!succeeded) sweep_->has_failed = true;
  --sweep_->expiries_awaited;
  end_sweep_if_done(now);
}

void expiry_schedule::end_sweep_if_done(instant now) {
  if (sweep_->is_reading || sweep_->expiries_awaited > 0) return;
  if (sweep_->has_failed) {
    unsettled_due_ = earliest_due();
    next_due_ = now + retry_delay;
  } else {
    cursor_ = sweep_->next;
    unsettled_due_ = instant::max();
  }
  sweep_.reset();
}

}  // namespace holdfast
