#include "holdfast/actors/coordinator/coordinator.hpp"

namespace holdfast {
namespace {

/// A backlog that takes longer than this to expire is no reason to sell nothing.
constexpr millis catch_up_max{2'000};

bool is_late_payment(const job& taker) {
  return std::get<change::take>(taker.work.action).why == cause::late_pay;
}

}  // namespace

void coordinator::sweep() {
  const instant now = time_of_day();
  if (!is_draining_ && expiries_.next_read() <= now) {
    changed_during_sweep_.emplace();
    read(
        [partitions = tenure_->partitions, from = expiries_.begin_read(), now](ledger_reader& reader) {
          return reader.overdue(partitions, from, now, expiry_schedule::deadlines_per_page);
        },
        [this, asked_in = tenure_->epoch](fallible<overdue_page> page) {
          if (tenure_ && tenure_->epoch == asked_in) on_swept(std::move(page));
        });
  }
}

/// A hold is expired by reading it, in its turn behind any payment that came first.
void coordinator::on_swept(fallible<overdue_page> page) {
  const auto changed = std::exchange(changed_during_sweep_, std::nullopt).value();
  if (!page) {
    if (std::exchange(outage_, page.error()) != page.error())
      spdlog::error("cannot expire holds: {}", page.error());
    return expiries_.on_read_failed(time_of_day());
  }
  const moment now = read_clocks();
  expiries_.on_page(*page, now.of_day);
  const steady_time give_up_at = now.steady + options().limits.patience(true);
  for (auto& [id, stored] : page->holds) {
    const digest key = digest_of(id);
    job& expiry = jobs_.add(read_reservation{std::move(id)}, key);
    expiry.is_expiry = expiry.is_urgent = expiry.is_patient = expiry.work.is_brief = true;
    expiry.give_up_at = give_up_at;
    expiry.commits_before = commits_begun_;
    if (expiry.at == stage::queued && stored && !changed.contains(key)) {
      jobs_.mark_started(expiry);
      on_found(expiry, std::move(*stored), now);
    } else if (expiry.at == stage::queued) {
      start(expiry, now);
    } else if (job& first = jobs_.first_on_key(expiry); first.at == stage::deferred) {
      drop_expiries_behind(first);
    }
  }
}

/// Whether holds that fell due before the tenure began are still being expired.
bool coordinator::is_catching_up() const {
  return expiries_.earliest_due() <= claimed_at_ && time_of_day() - claimed_at_ < catch_up_max;
}

/// A buyer can try again after `sold_out`, but `refund_due` is for good. So a late payment never competes
/// with holds that should have ended before it.
bool coordinator::must_await_expiries(const job& taker) const {
  return is_late_payment(taker) ? expiries_.earliest_due() <= taker.decided_at : is_catching_up();
}

void coordinator::defer(job& taker) {
  taker.at = stage::deferred;
  (is_late_payment(taker) ? deferred_payments_ : deferred_reservations_).push(taker);
  drop_expiries_behind(taker);
}

/// They would wait for the job that waits for them. And they have nothing to do: it has no open hold.
void coordinator::drop_expiries_behind(job& deferred) {
  for (job* next = jobs_.find(deferred.behind); next != nullptr;) {
    job& waiting = *std::exchange(next, jobs_.find(next->behind));
    if (!waiting.is_expiry || key_of(waiting.request) != key_of(deferred.request)) continue;
    reply_to(waiting, receipt{{.state = hold_state::expired}});
    remove(waiting);
  }
}

void coordinator::resume_deferred() {
  for (job_queue* queue : {&deferred_payments_, &deferred_reservations_}) {
    for (job* first = queue->peek(jobs_); first != nullptr && !must_await_expiries(*first);
         first = queue->peek(jobs_)) {
      grants_.begin(*queue->pop(jobs_), steady_now());
    }
  }
}

}  // namespace holdfast
