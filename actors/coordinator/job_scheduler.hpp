#pragma once

#include <cstdint>
#include <vector>

#include "holdfast/actors/coordinator/job_queue.hpp"

namespace holdfast {

/// Decides which jobs start and which go into the next batch. New reservations come last in both, so a flood
/// of them cannot keep a payment, a cancel or an expiry waiting.
class job_scheduler {
public:
  explicit job_scheduler(job_table& jobs) : jobs_(jobs) {}

  /// Whether the coordinator can take the command at all. New reservations leave some of the queue to the
  /// others.
  [[nodiscard]] bool has_room_for(const command& request, std::int64_t queue_max) const;

  /// Gives a job its queue, and its place there unless it is behind another on its key.
  void admit(job& arrived);

  /// For a job that has already waited, behind another on its key.
  void enqueue_first(const job& promoted);

  /// The next job for which there is room.
  [[nodiscard]] job* next_to_start(bool are_new_reservations_paused);

  void mark_ready(job& decided);

  /// Empty if no job is ready, or none that may join the `weight_sent` which the writer already has.
  [[nodiscard]] std::vector<job*> next_batch(std::int64_t weight_sent);

  /// A job has lost its grant to a change of stock. Further changes wait until it is done, or a steady stream
  /// of them could void its grants for ever.
  void mark_overtaken(job& taker);
  void on_leaving(const job& done);

  void prune();

private:
  struct by_urgency {
    job_queue urgent;
    job_queue new_reservations;

    [[nodiscard]] job_queue& queue_of(const job& each) { return each.is_urgent ? urgent : new_reservations; }
  };

  [[nodiscard]] job_queue& start_queue_of(const job& each);

  job_table& jobs_;
  by_urgency waiting_;
  job_queue waiting_bulk_;
  std::int64_t started_bulk_ = 0;

  by_urgency ready_;
  job_queue ready_stock_changes_;
  std::int64_t overtaken_ = 0;
};

}  // namespace holdfast
