#include "holdfast/actors/writer/writer.hpp"

namespace holdfast {
namespace {

/// A coordinator may have been too busy for a call, or the call may have been lost.
constexpr millis call_repeat_delay{250};
/// The time of day may jump, so a quota's end that is far off is looked at again this often.
constexpr millis quota_sleep_max{1'000};

}  // namespace

void writer::open_reviewed(working_set& open, steady_time now) {
  for (const sku_name& sku : term_->calls.take_reviews()) term_->memory.open_one(sku, open, now);
}

void writer::review_all_queues() {
  for (const sku_name& sku : term_->memory.queued_skus()) term_->calls.review(sku);
}

void writer::follow_queues(const working_set& open, std::span<batch_entry* const> entries) {
  term_->calls.on_posted(term_->memory.has_queues() ? open.skus.all() : std::span<const open_sku>{}, entries);
  call_queues();
  watch_quota_ends();
  const stock_memory::queue_lengths lengths = term_->memory.queued();
  figures().waiters = lengths.waiters;
  figures().preorders = lengths.preorders;
}

/// There is no need to wait for the commit: whatever comes back is judged in a later one.
void writer::call_queues() {
  std::map<node_number, call_up> by_owner;
  for (reservation_id& id : term_->calls.call(term_->memory))
    by_owner[plan_.owners.at(partition_of(digest_of(id)))].ids.push_back(std::move(id));
  for (auto& [owner, calls] : by_owner) peers().send(coordinator_on(owner), std::move(calls));
  if (term_->calls.has_calls_out())
    set_alarm(alarms_.calls, steady_now() + call_repeat_delay, [this] { repeat_calls(); });
}

void writer::repeat_calls() {
  if (!term_) return;
  term_->calls.forget_calls();
  call_queues();
}

void writer::watch_quota_ends() {
  const instant due = term_->calls.next_quota_end();
  if (due == instant::max()) return;
  set_alarm(alarms_.quota_ends, steady_now() + std::clamp(due - time_of_day(), millis{1}, quota_sleep_max),
            [this] {
              if (!term_) return;
              term_->calls.review_ended_quotas(time_of_day());
              watch_quota_ends();
            });
}

}  // namespace holdfast
