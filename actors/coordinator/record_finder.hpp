#pragma once

#include <optional>
#include <vector>

#include "holdfast/actors/coordinator/job_queue.hpp"
#include "holdfast/actors/coordinator/known_keys.hpp"
#include "holdfast/actors/coordinator/open_orders.hpp"

namespace holdfast {

/// Finds what the ledger has under a job's key: nothing, if the filters say so; an open order, from memory;
/// or else whatever a look-up brings.
class record_finder {
public:
  struct look_up {
    std::vector<job_id> jobs;
    std::vector<record_key> keys;
  };

  explicit record_finder(job_table& jobs) : jobs_(jobs) {}

  /// Forgets all of the last term, in which another coordinator may have had the keys.
  void start_term(key_summary keys, std::size_t open_order_bytes);

  /// Returns true if the job now has its record. Otherwise it waits for a look-up.
  [[nodiscard]] bool find(job& starting);

  /// The jobs to look up next. There is one look-up at a time.
  [[nodiscard]] std::optional<look_up> begin_look_up();

  /// Gives the first jobs their records, and puts the others back.
  void end_look_up(const std::vector<job_id>& asked, std::vector<stored_record>& found);

  /// Notes what a job has just committed.
  void on_stored(const job& posted);

  [[nodiscard]] known_keys& keys() { return keys_; }
  void prune() { waiting_.prune(jobs_); }

private:
  job_table& jobs_;
  known_keys keys_;
  open_orders open_;
  job_queue waiting_;
  bool is_looking_up_ = false;
};

}  // namespace holdfast
