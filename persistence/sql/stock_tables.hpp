#pragma once

#include <span>
#include <vector>

#include "holdfast/persistence/journal/journal_fold.hpp"
#include "holdfast/persistence/ledger_lookup.hpp"
#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::sql {

/// The SKUs as of the checkpoint, with `tail` laid over it.
[[nodiscard]] stock_reading read_skus(connection& db, std::span<const sku_name> skus,
                                      const journal_fold& tail);

using sku_changes = std::span<const journal_fold::named_change* const>;

/// Stores all but the levels. Those of a new stock start at 0.
void write_stocks(connection& db, sku_changes changes);

/// For `add_to_levels`. The rows point into the changes.
[[nodiscard]] table rows_of_levels(sku_changes changes);

/// A row that has gone missing is not made again, since its levels would be wrong.
void add_to_levels(connection& db, const table& rows);

}  // namespace holdfast::sql
