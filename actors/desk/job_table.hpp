#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/actors/desk/job.hpp"

namespace holdfast {

/// A desk's jobs. Those on one key form a chain in order of arrival, of which only the first may start.
/// A reference to a job stays good until the job is removed.
class job_table {
public:
  /// The job is `queued` if it is the first on its key, else `behind`.
  job& add(command&& request, digest key);

  /// Returns the job that is now the first on that key, if the removed one was. It becomes `queued`.
  job* remove(job& done);

  [[nodiscard]] job* find(job_id id);

  /// The job that all others on the key of `any` wait for.
  [[nodiscard]] job& first_on_key(job& any);

  void mark_started(job& starting);

  /// Gives a job what is stored under its key.
  void load(job& asking, record subject);

  [[nodiscard]] bool is_empty() const { return weight_ == 0; }
  [[nodiscard]] std::size_t slots() const { return slots_.size(); }
  [[nodiscard]] std::int64_t weight() const { return weight_; }
  [[nodiscard]] std::int64_t started_weight() const { return started_weight_; }
  [[nodiscard]] std::int64_t loaded_weight() const { return loaded_weight_; }

  /// `visit` may remove jobs.
  template <class Visit>
  void for_each(Visit visit) {
    for (job& each : slots_) {
      if (each.id != job_id::none) visit(each);
    }
  }

  /// Gives back the memory of a burst. The table must be empty.
  void shrink();

private:
  std::deque<job> slots_;
  std::vector<std::uint32_t> free_slots_;
  std::uint64_t serial_ = 0;
  boost::unordered_flat_map<digest, job_id> last_on_key_;
  std::int64_t weight_ = 0;
  std::int64_t started_weight_ = 0;
  std::int64_t loaded_weight_ = 0;
};

}  // namespace holdfast
