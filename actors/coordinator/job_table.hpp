#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/actors/coordinator/job.hpp"

namespace holdfast {

/// A coordinator's jobs. Those on one key form a chain in order of arrival, of which only the first may
/// start. A reference to a job stays good until the job is removed.
class job_table {
public:
  /// The job is `queued` if it is the first on its key, else `behind`.
  job& add(command&& request, digest key);

  /// Returns the job that is now the first on that key, if the removed one was. It becomes `queued`.
  job* remove(job& done);

  /// Does not touch the job itself.
  [[nodiscard]] job* find(job_id id) {
    const std::uint32_t slot = slot_of(id);
    return id != job_id::none && slot < ids_.size() && ids_[slot] == id ? &*place_of(slot) : nullptr;
  }

  /// The job that all others on the key of `any` wait for.
  [[nodiscard]] job& first_on_key(job& any);

  void mark_started(job& starting);

  /// Gives a job what is stored under its key.
  void load(job& asking, stored_record&& stored);

  [[nodiscard]] bool is_empty() const { return weight_ == 0; }
  [[nodiscard]] std::size_t slots() const { return ids_.size(); }
  [[nodiscard]] std::int64_t weight() const { return weight_; }
  [[nodiscard]] std::int64_t started_weight() const { return started_weight_; }
  [[nodiscard]] std::int64_t loaded_weight() const { return loaded_weight_; }

  /// `visit` may remove jobs.
  template <class Visit>
  void for_each(Visit visit) {
    for (const job_id id : ids_) {
      if (job* each = find(id)) visit(*each);
    }
  }

  /// Gives back the memory of a burst. The table must be empty.
  void shrink();

private:
  static constexpr std::size_t slots_per_block = 64;
  using block = std::array<std::optional<job>, slots_per_block>;

  /// An id is a serial number above the number of its slot.
  static constexpr unsigned slot_bits = 24;

  static std::uint32_t slot_of(job_id id) { return static_cast<std::uint64_t>(id) & ((1U << slot_bits) - 1); }
  std::optional<job>& place_of(std::uint32_t slot) {
    return (*blocks_[slot / slots_per_block])[slot % slots_per_block];
  }
  void grow();

  std::vector<std::unique_ptr<block>> blocks_;
  /// By slot.
  std::vector<job_id> ids_;
  std::vector<std::uint32_t> free_slots_;
  std::uint64_t serial_ = 0;
  boost::unordered_flat_map<digest, job_id> last_on_key_;
  std::int64_t weight_ = 0;
  std::int64_t started_weight_ = 0;
  std::int64_t loaded_weight_ = 0;
};

}  // namespace holdfast
