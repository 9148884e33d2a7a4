#pragma once

#include <span>

#include "simulator/judge/attempt.hpp"

namespace holdfast::testing {

// What holds at the end of a commit. All but `has_quotas` throw `broken_promise`.

using stored_quotas = std::map<shelf_key, std::vector<quota>>;

void check_levels(const model::shop& after, const std::map<shelf_key, levels>& stored);

/// The commit's events must tell of each line that a SKU crossed, and of no other.
void check_signals(const model::shop& before, const model::shop& after, std::span<const event> events);

/// Whether the model knows exactly these quotas.
[[nodiscard]] bool has_quotas(const model::shop& state, const stored_quotas& stored);

/// Takes the ledger's figures, which must lie within the model's bounds.
void adopt_quotas(model::shop& state, const stored_quotas& stored, const clock_reading& clock);

}  // namespace holdfast::testing
