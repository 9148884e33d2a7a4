#pragma once

#include <span>
#include <vector>

#include "holdfast/persistence/journal/journal_fold.hpp"
#include "holdfast/persistence/sql/connection.hpp"

// The checkpointed warehouses, kits and sales, and what customers have taken under those.

namespace holdfast::sql {

/// Apart from `kit_count`.
[[nodiscard]] definition_books read_books(connection& db);
[[nodiscard]] std::int64_t count_kits(connection& db);

/// Those of `names` that are kits, in that order.
[[nodiscard]] std::vector<kit> read_kits(connection& db, std::span<const sku_name> names,
                                         const journal_fold& tail);

[[nodiscard]] std::vector<units> read_allowances(connection& db, std::span<const allowance_key> keys);

void write_definitions(connection& db, const journal_fold& fold);

}  // namespace holdfast::sql
