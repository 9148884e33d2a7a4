#pragma once

#include "simulator/judge/attempt.hpp"

namespace holdfast::testing {

// Both make a change again in the model, and return the shop after it. They throw `broken_promise` if the
// ledger has another result, or made a choice that is not allowed.

/// Returns nothing if the attempt has another key, or could not have changed anything.
[[nodiscard]] std::optional<model::shop> replay_request(const model::shop& before,
                                                        const ledger_change& change, const attempt& author,
                                                        const clock_reading& clock);

[[nodiscard]] model::shop replay_expiry(const model::shop& before, const journal_change& change,
                                        const clock_reading& clock);

}  // namespace holdfast::testing
