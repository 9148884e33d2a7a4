#pragma once

#include "holdfast/persistence/ledger.hpp"
#include "holdfast/persistence/sqlite/database.hpp"

namespace holdfast::sqlite {

// The fence is one row per tenure, not one per partition, so a commit pays for one write however many
// partitions it touches. All of these need a write transaction.

[[nodiscard]] tenure start_tenure(database& db, const std::string& node,
                                  std::span<const std::uint32_t> partitions);

/// Throws `storage_error` if the tenure has ended. SQLite has one writer, so none can end it before the
/// commit.
void require_tenure(database& db, epoch current);

void store_sweep(database& db, epoch current, instant swept_until);

}  // namespace holdfast::sqlite
