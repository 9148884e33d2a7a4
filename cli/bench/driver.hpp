#pragma once

#include <functional>
#include <vector>

#include "holdfast/cli/bench/dialect.hpp"
#include "holdfast/config/endpoint.hpp"

namespace holdfast::bench {

struct pace {
  /// The connections go to these in turn.
  std::vector<endpoint> listeners;
  std::function<std::unique_ptr<dialect>()> make_dialect;
  std::int64_t connections = 1;
  /// Requests in flight on each.
  std::int64_t pipeline = 1;
  /// Tasks a second. Without one, each answer starts the next.
  std::optional<double> rate;
  /// Asked a few hundred times a second. Once it is true, no further task starts.
  std::function<bool()> has_had_enough = [] { return false; };
};

struct tally {
  std::int64_t done = 0;
  std::int64_t sold_out = 0;
  std::int64_t waiting = 0;
  std::int64_t retries = 0;
  std::chrono::duration<double> took{};
  /// In milliseconds, for each request with its retries. At a fixed rate a task's first counts from when it
  /// should have started, so a stall shows in all that it held up.
  std::vector<float> latencies;

  [[nodiscard]] std::int64_t ended() const { return done + sold_out + waiting; }
};

/// Runs a workload on the calling thread. Throws `std::runtime_error` if a listener fails or falls silent.
[[nodiscard]] tally drive(const workload& load, const pace& how);

}  // namespace holdfast::bench
