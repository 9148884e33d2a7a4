#include "holdfast/actors/desk/job_table.hpp"

#include <memory>

#include "holdfast/domain/ensure.hpp"
#include "holdfast/domain/weight.hpp"

namespace holdfast {
namespace {

/// An id is a serial number above the number of its slot.
constexpr unsigned slot_bits = 24;

std::uint32_t slot_of(job_id id) {
  return static_cast<std::uint64_t>(id) & ((1U << slot_bits) - 1);
}

}  // namespace

job& job_table::add(command&& request, digest key) {
  if (free_slots_.empty()) {
    ensure(slots_.size() < 1U << slot_bits, "the queue's limit keeps the table small");
    free_slots_.push_back(static_cast<std::uint32_t>(slots_.size()));
    slots_.emplace_back();
  }
  job& added = slots_[free_slots_.back()];
  added.id = job_id{++serial_ << slot_bits | free_slots_.back()};
  free_slots_.pop_back();

  added.weight = weight_of(request);
  weight_ += added.weight;
  added.request = std::move(request);
  added.key = key;
  added.ahead = std::exchange(last_on_key_[key], added.id);
  if (job* ahead = find(added.ahead)) {
    ahead->behind = added.id;
  } else {
    added.at = stage::queued;
  }
  return added;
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
  free_slots_.push_back(slot_of(done.id));
  std::destroy_at(&done);
  std::construct_at(&done);

  if (ahead != nullptr || behind == nullptr) return nullptr;
  behind->at = stage::queued;
  return behind;
}

job* job_table::find(job_id id) {
  if (id == job_id::none || slot_of(id) >= slots_.size()) return nullptr;
  job& found = slots_[slot_of(id)];
  return found.id == id ? &found : nullptr;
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

void job_table::load(job& asking, record subject) {
  asking.loaded_weight = weight_of(subject);
  loaded_weight_ += asking.loaded_weight;
  asking.work.subject = std::move(subject);
}

void job_table::shrink() {
  ensure(is_empty(), "only an empty table shrinks");
  slots_ = std::deque<job>{};
  free_slots_ = std::vector<std::uint32_t>{};
}

}  // namespace holdfast
