#pragma once

#include "simulator/judge/attempt.hpp"

namespace holdfast::testing {

// Both make a change again in the model, and return the shop after it. They throw `broken_promise` if the
// ledger has another result, or made a choice that is not allowed.

/// `commit_so_far` has the shop before each of the commit's changes, up to this one. Returns nothing if the
/// attempt has another key, or could not have changed anything.
[[nodiscard]] std::optional<model::shop> replay_request(std::span<const model::shop* const> commit_so_far,
                                                        const ledger_change& change, const attempt& author,
                                                        const clock_reading& clock);

[[nodiscard]] model::shop replay_expiry(const model::shop& before, const journal_change& change,
                                        const clock_reading& clock);

}  // namespace holdfast::testing
