#include <utility>

#include "holdfast/actors/coordinator/coordinator.hpp"

namespace holdfast {
namespace {

/// How soon a job that came too early asks the writer again.
constexpr millis early_retry_delay{10};

}  // namespace

void coordinator::sweep() {
  const instant now = time_of_day();
  if (on_drained_ || expiries_.next_read() > now) return;
  offload(
      sides().looking_up,
      [partitions = writer_.term()->partitions, from = expiries_.begin_read(), now](ledger_lookup& index) {
        return index.overdue(partitions, from, now, expiry_schedule::deadlines_per_page);
      },
      [this, asked_in = writer_.term()->term](fallible<overdue_page> page) {
        if (writer_.term() && writer_.term()->term == asked_in) on_swept(std::move(page));
      });
}

/// A hold is expired by reading it, in its turn behind any payment that came first.
void coordinator::on_swept(fallible<overdue_page> page) {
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
    expiry.is_expiry = expiry.is_urgent = true;
    expiry.wishes = {.is_patient = true, .is_brief = true};
    expiry.give_up_at = give_up_at;
    expiry.batches_before = writer_.batches_sent();
    if (expiry.at == stage::queued && stored && !expiries_.has_changed_since_read(key)) {
      jobs_.mark_started(expiry);
      jobs_.load(expiry, std::move(*stored));
      decide_on(expiry, now.of_day);
      dispatch(expiry, now);
    } else if (expiry.at == stage::queued) {
      start(expiry, now);
    } else if (job& first = jobs_.first_on_key(expiry); first.at == stage::deferred) {
      release_expiries_behind(first, now);
    }
  }
}

void coordinator::defer(job& taker, moment now) {
  if (taker.work->outcome == verdict::too_early) set_alarm(alarms_.retries, now.steady + early_retry_delay);
  deferred_.add(taker);
  release_expiries_behind(taker, now);
}

/// A deferred job waits for the sweep, and the sweep for its expiries, so none may stay queued behind such a
/// job. If the job's own hold is overdue, it is decided again, which expires the hold first. Otherwise the
/// expiries have nothing to do.
void coordinator::release_expiries_behind(job& deferred, moment now) {
  const auto* hold = std::get_if<reservation>(&deferred.work->subject);
  if (hold != nullptr && hold->is_overdue(now.of_day)) {
    decide_on(deferred, now.of_day);
    return scheduler_.mark_ready(deferred);
  }
  for (job* next = jobs_.find(deferred.behind); hold != nullptr && next != nullptr;) {
    job& waiting = *std::exchange(next, jobs_.find(next->behind));
    if (!waiting.is_expiry || key_of(waiting.request) != key_of(deferred.request)) continue;
    reply_to(waiting, receipt{*hold});
    remove(waiting);
  }
}

void coordinator::resume_deferred() {
  const steady_time now = steady_now();
  if (deferred_.is_catching_up(expiries_.earliest_due(), now)) return;
  if (!alarms_.retries.is_set()) {
    while (job* early = deferred_.next_sent_back()) collect_grants(*early, now);
  }
  while (job* buyer = deferred_.next_buyer()) collect_grants(*buyer, now);
}

}  // namespace holdfast
