#include "holdfast/actors/coordinator/job_scheduler.hpp"

namespace holdfast {
namespace {

/// In the weight of jobs. Several batches are under way, so that the listeners, the buckets and the writer
/// each have one to work on.
constexpr std::int64_t batch_weight_max = 512;
/// One commit is under way and the next is waiting. Any more would only keep a payment waiting.
constexpr std::int64_t sent_weight_max = 4'096;
constexpr std::int64_t started_reservations_max = 2 * sent_weight_max;
/// The writer may park counts for long, while it reads the journal. They must never fill a buyer's room.
constexpr std::int64_t started_bulk_max = sent_weight_max / 2;
constexpr std::int64_t kept_for_urgent = sent_weight_max;
constexpr std::int64_t started_weight_max = started_reservations_max + kept_for_urgent;

/// The counts of an import, and those that are dated back.
bool is_bulk(const job& each) {
  const auto* count = std::get_if<count_stock>(&each.request);
  return count != nullptr && (each.wishes.is_patient || count->as_of);
}

}  // namespace

bool job_scheduler::has_room_for(const command& request, std::int64_t queue_max) const {
  return jobs_.weight() < queue_max + (is_new_demand(request) ? 0 : kept_for_urgent);
}

void job_scheduler::admit(job& arrived) {
  arrived.is_urgent = !is_new_demand(arrived.request) && !is_bulk(arrived);
  if (arrived.at == stage::queued) start_queue_of(arrived).push(arrived);
}

void job_scheduler::enqueue_first(const job& promoted) {
  start_queue_of(promoted).push_front(promoted);
}

job_queue& job_scheduler::start_queue_of(const job& each) {
  return is_bulk(each) ? waiting_bulk_ : waiting_.queue_of(each);
}

job* job_scheduler::next_to_start(bool are_new_reservations_paused) {
  if (jobs_.started_weight() >= started_weight_max) return nullptr;
  if (job* urgent = waiting_.urgent.pop(jobs_)) return urgent;
  if (are_new_reservations_paused || jobs_.started_weight() >= started_reservations_max) return nullptr;
  if (job* count = started_bulk_ < started_bulk_max ? waiting_bulk_.pop(jobs_) : nullptr) {
    count->is_started_in_bulk = true;
    ++started_bulk_;
    return count;
  }
  return waiting_.new_reservations.pop(jobs_);
}

void job_scheduler::mark_ready(job& decided) {
  decided.at = stage::ready;
  (may_void_grants(decided.work->action) ? ready_stock_changes_ : ready_.queue_of(decided)).push(decided);
}

std::vector<job*> job_scheduler::next_batch(std::int64_t weight_sent) {
  std::vector<job*> batch;
  std::int64_t weight = 0;
  const auto fill_from = [&](job_queue& queue) {
    while (weight < batch_weight_max) {
      job* next = queue.pop(jobs_);
      if (next == nullptr) return;
      weight += next->weight + next->loaded_weight;
      batch.push_back(next);
    }
  };
  fill_from(ready_.urgent);
  if (weight_sent >= sent_weight_max) return batch;
  if (overtaken_ == 0) fill_from(ready_stock_changes_);
  fill_from(ready_.new_reservations);
  return batch;
}

void job_scheduler::mark_overtaken(job& taker) {
  if (!std::exchange(taker.is_overtaken, true)) ++overtaken_;
}

void job_scheduler::on_leaving(const job& done) {
  if (done.is_overtaken) --overtaken_;
  if (done.is_started_in_bulk) --started_bulk_;
}

void job_scheduler::prune() {
  for (job_queue* queue : {&waiting_.urgent, &waiting_.new_reservations, &waiting_bulk_, &ready_.urgent,
                           &ready_.new_reservations, &ready_stock_changes_}) {
    queue->prune(jobs_);
  }
}

}  // namespace holdfast
