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
  const bool has_partitions = writer_.term() && writer_.term()->partitions.any();
  figures().is_coordinator_ready = has_partitions &&
                                   !writer_.has_waited(options().limits.stall, steady_now()) &&
                                   !deferred_.is_catching_up(expiries_.earliest_due(), steady_now());
  figures().queued = jobs_.weight();
  // A new ledger has never been swept.
  figures().earliest_due = expiries_.earliest_due() > instant{} ? expiries_.earliest_due() : instant::max();
  figures().unindexed = records_.keys().backlog();
  figures().expiry_backlog =
      !writer_.term() || expiries_.is_behind() ? expiries_.swept_until() : instant::max();
}

/// An idle coordinator sets none.
void coordinator::set_alarms() {
  const steady_time now = steady_now();
  if (const instant due = expiries_.next_read(); writer_.term() && !on_drained_ && due != instant::max())
    set_alarm(alarms_.sweep, now + std::clamp(due - time_of_day(), millis{1}, sweep_sleep_max));
  if (!jobs_.is_empty()) {
    const millis shortest_wait = std::min({options().limits.wait, options().limits.stall, take_reply_wait});
    set_alarm(alarms_.waits, now + shortest_wait, [this] { check_waits(); });
  }
  if (grants_.has_demand_to_report() && !alarms_.demand.is_set()) {
    set_alarm(alarms_.demand, now + demand_report_interval,
              [this, now] { grants_.report_demand(steady_now() - now); });
  }
}

void coordinator::check_waits() {
  const steady_time now = steady_now();
  steady_time next_due = steady_time::max();
  jobs_.for_each([&](job& each) { next_due = std::min(next_due, check_wait(each, now)); });
  if (next_due != steady_time::max())
    set_alarm(alarms_.waits, std::max(next_due, now + wait_check_interval_min), [this] { check_waits(); });
  scheduler_.prune();
  records_.prune();
  deferred_.prune();
  if (jobs_.is_empty() && jobs_.slots() > idle_slots_max) jobs_.shrink();
}

/// Returns when the job needs checking again.
steady_time coordinator::check_wait(job& waiting, steady_time now) {
  if (waiting.at == stage::committing) {
    const steady_time stalled_at = writer_.sent_at(waiting) + options().limits.stall;
    if (now < stalled_at) return stalled_at;
    // The job stays, to keep its key from others until the commit ends.
    reply_to(waiting,
             refusal(problem_code::unknown_outcome, "the commit is slow; send the same request again"));
    return steady_time::max();
  }
  if (now >= waiting.give_up_at) {
    turn_away(waiting, writer_.term() || !outage_ ? "the request waited too long"
                                                  : "cannot use the ledger: " + *outage_);
    return steady_time::max();
  }
  if (waiting.at != stage::taking) return waiting.give_up_at;
  if (now - waiting.taking.asked_at >= take_reply_wait) grants_.retry(waiting, now);
  return std::min(waiting.give_up_at, waiting.taking.asked_at + take_reply_wait);
}

}  // namespace holdfast
