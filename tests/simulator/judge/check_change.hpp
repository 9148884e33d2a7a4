#pragma once

#include "simulator/judge/closed_books.hpp"

namespace holdfast::testing {

// Both replays make a change again in the model. They throw `broken_promise` if the ledger has another
// result, or made a choice that is not allowed.

/// `commit_so_far` has the shop before each of the commit's changes, up to this one. Returns nothing if the
/// attempt has another key, or could not have changed anything.
[[nodiscard]] std::optional<model::draft> replay_request(std::span<const model::shop* const> commit_so_far,
                                                         const journal_change& change, const attempt& author,
                                                         const closed_books& books,
                                                         const clock_reading& clock);

/// Whether the nodes make such a change by themselves: an expiry, a waiter's turn, or the news of an arrival.
[[nodiscard]] bool is_unasked(cause why);

[[nodiscard]] model::draft replay_unasked(const model::shop& before, const journal_change& change,
                                          const clock_reading& clock);

}  // namespace holdfast::testing
