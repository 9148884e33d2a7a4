#pragma once

#include "simulator/judge/attempt.hpp"

namespace holdfast::testing {

// What a commit does to the queues of pre-orders besides its changes. `now` is its time. The replays return
// nothing if no queue moved.

/// At its start, the quotas whose time is up serve the queues of the SKUs that it opens.
[[nodiscard]] std::optional<model::draft> replay_quota_ends(const model::shop& before,
                                                            const observed_commit& commit, instant now);

/// At its end, so do the shared units that no waiter can use. Throws `broken_promise` unless that leaves the
/// queues as the ledger has them.
[[nodiscard]] std::optional<model::draft> replay_leftovers(const model::shop& at_start,
                                                           const model::shop& at_end,
                                                           const observed_commit& commit, instant now);

/// Throws `broken_promise` if a record has lost its last pre-ordered unit without the event that says so.
void check_arrivals_told(const model::shop& after, const observed_commit& commit);

}  // namespace holdfast::testing
