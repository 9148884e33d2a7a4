#include "holdfast/actors/coordinator/job_table.hpp"

#include "holdfast/base/ensure.hpp"
#include "holdfast/domain/commands/weight.hpp"

namespace holdfast {

job& job_table::add(command&& request, digest key) {
  if (free_slots_.empty()) grow();
  const std::uint32_t slot = free_slots_.back();
  free_slots_.pop_back();

  ids_[slot] = job_id{++serial_ << slot_bits | slot};
  job& added = place_of(slot).emplace(ids_[slot], std::move(request), key);
  added.weight = weight_of(added.request);
  weight_ += added.weight;
  added.ahead = std::exchange(last_on_key_[key], added.id);
  if (job* ahead = find(added.ahead)) {
    ahead->behind = added.id;
  } else {
    added.at = stage::queued;
  }
  return added;
}

void job_table::grow() {
  ensure(ids_.size() < 1U << slot_bits, "the queue's limit keeps the table small");
  blocks_.push_back(std::make_unique<block>());
  ids_.resize(ids_.size() + slots_per_block);
  for (std::size_t back = 1; back <= slots_per_block; ++back)
    free_slots_.push_back(static_cast<std::uint32_t>(ids_.size() - back));
}

job* job_table::remove(job& done) {
  job* ahead = find(done.ahead);
  job* behind = find(done.behind);
  if (ahead != nullptr) ahead->behind = done.behind;
  if (behind != nullptr) {
    behind->ahead = done.ahead;
  } else if (ahead != nullptr) {
    last_on_key_[done.key] = done.ahead;
  } else {
    last_on_key_.erase(done.key);
  }

  weight_ -= done.weight;
  loaded_weight_ -= done.loaded_weight;
  if (done.has_started()) started_weight_ -= done.weight;
  const std::uint32_t slot = slot_of(done.id);
  free_slots_.push_back(slot);
  ids_[slot] = job_id::none;
  place_of(slot).reset();

  if (ahead != nullptr || behind == nullptr) return nullptr;
  behind->at = stage::queued;
  return behind;
}

void job_table::mark_started(job& starting) {
  ensure(starting.at == stage::queued, "only the first job on a key starts");
  starting.at = stage::looking_up;
  started_weight_ += starting.weight;
}

job& job_table::first_on_key(job& any) {
  job* first = &any;
  while (job* ahead = find(first->ahead)) first = ahead;
  return *first;
}

void job_table::load(job& asking, stored_record&& stored) {
  asking.loaded_weight = weight_of(stored.subject);
  loaded_weight_ += asking.loaded_weight;
  asking.work->subject = std::move(stored.subject);
  asking.work->stored_at = stored.entry;
}

void job_table::shrink() {
  ensure(is_empty(), "only an empty table shrinks");
  blocks_.clear();
  ids_ = std::vector<job_id>{};
  free_slots_ = std::vector<std::uint32_t>{};
}

}  // namespace holdfast
