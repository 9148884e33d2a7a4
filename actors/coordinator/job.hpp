#pragma once

#include <cstdint>
#include <vector>

#include "holdfast/actors/outbox.hpp"
#include "holdfast/actors/steady_time.hpp"
#include "holdfast/base/indirect.hpp"
#include "holdfast/domain/journal/batch_entry.hpp"
#include "holdfast/domain/journal/digest.hpp"

namespace holdfast {

/// Never used twice, so a late reply cannot reach the wrong job.
enum class job_id : std::uint64_t { none = 0 };

enum class stage : std::uint8_t {
  /// Behind an earlier job on the same key.
  behind,
  /// Waiting for room to start.
  queued,
  looking_up,
  /// Waiting for overdue holds to give back their units.
  deferred,
  taking,
  /// Waiting to be sent to the writer.
  ready,
  /// Its entry is with the writer.
  committing,
};

/// How far a job has come in collecting its grants.
struct take_progress {
  /// Replies to an earlier attempt are given back.
  std::uint32_t attempt = 0;
  std::uint32_t replies_awaited = 0;
  steady_time asked_at;
  /// The requests that are asked for first, one at a time, in SKU order.
  std::vector<std::uint32_t> contended;
  std::size_t contended_granted = 0;
  /// How often the ledger has had the units when the buckets did not.
  std::uint32_t misses = 0;
};

/// One command at a coordinator, from its arrival to its answer.
struct job {
  job(job_id given, command&& asked, digest hash) : id(given), key(hash), request(std::move(asked)) {}

  job_id id;
  digest key;
  /// The neighbours among the jobs on this key.
  job_id ahead = job_id::none;
  job_id behind = job_id::none;

  /// Of its request, and of its record once that is found.
  std::int64_t weight = 1;
  std::int64_t loaded_weight = 0;
  instant decided_at;
  stage at = stage::behind;

  bool is_urgent = false;
  bool is_expiry = false;
  bool is_answered = false;
  bool is_overtaken = false;
  bool is_started_in_bulk = false;
  /// Whether its record was an order already, when it was last decided.
  bool was_ordered = false;

  take_progress taking;
  caller from;
  request_options wishes;
  steady_time give_up_at;
  /// How many batches had been sent when it arrived. Only a later one can vouch for its answer.
  std::uint64_t batches_before = 0;
  /// The number of the last batch that it was in.
  std::uint64_t batch = 0;
  /// Where the journal had its record when that batch left.
  position stored_before = 0;
  command request;
  /// The writer has it while the job is committing.
  indirect<batch_entry> work;

  [[nodiscard]] bool has_started() const { return at > stage::queued; }
};

}  // namespace holdfast
