#include "holdfast/actors/desk/expiry_schedule.hpp"

#include <algorithm>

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

deadline_cursor expiry_schedule::begin_sweep() {
  sweep_.emplace(sweep{});
  unsettled_due_ = earliest_due();
  next_due_ = instant::max();
  return cursor_;
}

void expiry_schedule::on_page(const overdue_page& page, instant now) {
  sweep_->next = std::min(sweep_->next, page.next);
  sweep_->expiries_awaited = page.ids.size();
  next_due_ = std::min(next_due_, page.next_due.value_or(instant::max()));
  if (page.ids.empty()) end_sweep(now);
}

void expiry_schedule::on_sweep_failed(instant now) {
  sweep_->has_failed = true;
  end_sweep(now);
}

void expiry_schedule::on_expiry_done(bool succeeded, instant now) {
  if (!succeeded) sweep_->has_failed = true;
  if (--sweep_->expiries_awaited == 0) end_sweep(now);
}

void expiry_schedule::end_sweep(instant now) {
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
