#pragma once

#include "holdfast/persistence/ledger.hpp"
#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::sql {

// The fence is one row per tenure, not one per partition, so a commit pays for one write however many
// partitions it touches. All of these need a write transaction.

[[nodiscard]] tenure start_tenure(connection& db, node_number node);

/// Writers take turns, so a tenure that stands now does so until the commit.
[[nodiscard]] bool is_standing(connection& db, epoch current);

void store_sweep(connection& db, epoch current, instant swept_until);

}  // namespace holdfast::sql
