#include <algorithm>

#include "holdfast/actors/coordinator/coordinator.hpp"

namespace holdfast {
namespace {

/// The time of day may jump, so a deadline that is far off is looked at again this often.
constexpr millis sweep_sleep_max{1'000};

/// A check visits every job.
constexpr millis wait_check_interval_min{25};
constexpr millis demand_report_interval{1'000};

/// A bucket that has not replied by then is gone, or the message is.
constexpr millis take_reply_wait{200};

/// Between checks, a table this small is not worth giving back.
constexpr std::size_t idle_slots_max = 16'384;

}  // namespace

void coordinator::set_gauges() {
  const bool is_stalled = in_flight_ && steady_now() - in_flight_->began >= options().limits.stall;
  figures().is_coordinator_ready =
      tenure_ && tenure_->epoch != epoch::none && !is_stalled && !is_catching_up();
  figures().queued = jobs_.weight();
  // A new ledger has never been swept.
  figures().earliest_due = expiries_.earliest_due() > instant{} ? expiries_.earliest_due() : instant::max();
  figures().unindexed = keys_.backlog();
  figures().expiry_backlog = !tenure_ || expiries_.is_behind() ? expiries_.swept_until() : instant::max();
}

/// An idle coordinator sets none.
void coordinator::set_alarms() {
  const steady_time now = steady_now();
  if (const instant due = expiries_.next_read(); tenure_ && !is_draining_ && due != instant::max()) {
    set_alarm(sweep_alarm_, now + std::clamp(due - time_of_day(), millis{1}, sweep_sleep_max), nullptr);
  }
  if (!jobs_.is_empty()) {
    const millis shortest_wait = std::min({options().limits.wait, options().limits.stall, take_reply_wait});
    set_alarm(wait_alarm_, now + shortest_wait, &coordinator::check_waits);
  }
  if (!barriers_.is_empty())
    set_alarm(barrier_alarm_, now + options().peers.beat(), &coordinator::check_barriers);
  if (grants_.has_demand_to_report() && demand_alarm_ == steady_time::max()) {
    demand_since_ = now;
    set_alarm(demand_alarm_, now + demand_report_interval, &coordinator::report_demand);
  }
}

/// A timer cannot be cancelled, so one is set only if it is clearly earlier than the one that is pending.
void coordinator::set_alarm(steady_time& pending, steady_time when, void (coordinator::*ring)()) {
  if (when + millis{1} >= pending) return;
  pending = when;
  after(when - steady_now(), [this, &pending, when, ring] {
    if (pending != when) return;
    pending = steady_time::max();
    if (ring != nullptr) (this->*ring)();
  });
}

void coordinator::check_waits() {
  const steady_time now = steady_now();
  steady_time next_due = steady_time::max();
  jobs_.for_each([&](job& each) { next_due = std::min(next_due, check_wait(each, now)); });
  if (next_due != steady_time::max()) {
    set_alarm(wait_alarm_, std::max(next_due, now + wait_check_interval_min), &coordinator::check_waits);
  }
  scheduler_.prune();
  for (job_queue* queue : {&to_look_up_, &deferred_reservations_, &deferred_payments_}) queue->prune(jobs_);
  if (jobs_.is_empty() && jobs_.slots() > idle_slots_max) jobs_.shrink();
}

/// Returns when the job needs checking again.
steady_time coordinator::check_wait(job& waiting, steady_time now) {
  if (waiting.at == stage::committing) {
    const steady_time stalled_at = in_flight_->began + options().limits.stall;
    if (now < stalled_at) return stalled_at;
    // The job stays, to keep its key from others until the commit ends.
    reply_to(waiting,
             refusal(problem_code::unknown_outcome, "the commit is slow; send the same request again"));
    return steady_time::max();
  }
  if (now >= waiting.give_up_at) {
    turn_away(waiting,
              tenure_ || !outage_ ? "the request waited too long" : "cannot use the ledger: " + *outage_);
    return steady_time::max();
  }
  if (waiting.at != stage::taking) return waiting.give_up_at;
  if (now - waiting.taking.asked_at >= take_reply_wait) grants_.retry(waiting, now);
  return std::min(waiting.give_up_at, waiting.taking.asked_at + take_reply_wait);
}

/// A coordinator that is lost, or slow, must not keep this one from selling. Its own commit keeps it waiting
/// anyway.
void coordinator::check_barriers() {
  if (!in_flight_) barriers_.give_up(steady_now() - options().peers.beat());
}

void coordinator::report_demand() {
  grants_.report_demand(steady_now() - demand_since_);
}

}  // namespace holdfast
