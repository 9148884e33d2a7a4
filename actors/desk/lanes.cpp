#include "holdfast/actors/desk/lanes.hpp"

namespace holdfast {
namespace {

/// In the weight of jobs. Several batches are under way, so that the doors, the buckets and the ledger each
/// have one to work on.
constexpr std::int64_t batch_weight_max = 2'048;
constexpr std::int64_t started_reservations_max = 4 * batch_weight_max;
constexpr std::int64_t kept_for_urgent = 2 * batch_weight_max;
constexpr std::int64_t started_weight_max = started_reservations_max + kept_for_urgent;

bool is_new_reservation(const command& request) {
  return std::holds_alternative<reserve>(request);
}

}  // namespace

bool lanes::has_room_for(const command& request, std::int64_t queue_max) const {
  return jobs_.weight() < queue_max + (is_new_reservation(request) ? 0 : kept_for_urgent);
}

void lanes::admit(job& arrived) {
  // The counts of an import take their turn among the buyers, and so starve nobody.
  const bool is_bulk = arrived.is_patient && std::holds_alternative<count_stock>(arrived.request);
  arrived.is_urgent = !is_new_reservation(arrived.request) && !is_bulk;
  if (arrived.at == stage::queued) waiting_.lane_of(arrived).push(arrived);
}

void lanes::enqueue_first(const job& promoted) {
  waiting_.lane_of(promoted).push_front(promoted);
}

job* lanes::next_to_start(bool are_new_reservations_paused) {
  if (jobs_.started_weight() >= started_weight_max) return nullptr;
  if (job* urgent = waiting_.urgent.pop(jobs_)) return urgent;
  if (are_new_reservations_paused || jobs_.started_weight() >= started_reservations_max) return nullptr;
  return waiting_.new_reservations.pop(jobs_);
}

void lanes::mark_ready(job& decided) {
  decided.at = stage::ready;
  const posting::any& action = decided.work.action;
  const bool is_stock_change =
      std::holds_alternative<adjust>(action) || std::holds_alternative<set_policy>(action) ||
      std::holds_alternative<posting::count>(action) || std::holds_alternative<transfer_stock>(action) ||
      std::holds_alternative<move_quota>(action);
  (is_stock_change ? ready_stock_changes_ : ready_.lane_of(decided)).push(decided);
}

std::vector<job*> lanes::next_batch() {
  std::vector<job*> batch;
  std::int64_t weight = 0;
  const auto fill_from = [&](job_queue& lane) {
    while (weight < batch_weight_max) {
      job* next = lane.pop(jobs_);
      if (next == nullptr) return;
      weight += next->weight + next->loaded_weight;
      batch.push_back(next);
    }
  };
  fill_from(ready_.urgent);
  if (overtaken_ == 0) fill_from(ready_stock_changes_);
  fill_from(ready_.new_reservations);
  return batch;
}

void lanes::mark_overtaken(job& taker) {
  if (!std::exchange(taker.is_overtaken, true)) ++overtaken_;
}

void lanes::on_leaving(const job& done) {
  if (done.is_overtaken) --overtaken_;
}

void lanes::prune() {
  for (job_queue* lane : {&waiting_.urgent, &waiting_.new_reservations, &ready_.urgent,
                          &ready_.new_reservations, &ready_stock_changes_}) {
    lane->prune(jobs_);
  }
}

}  // namespace holdfast
