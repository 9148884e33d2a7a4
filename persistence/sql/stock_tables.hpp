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

/// Adds `fold` to the tables of stock. A row that has gone missing is not made again, since its levels would
/// be wrong.
void write_stocks(connection& db, const journal_fold& fold);

}  // namespace holdfast::sql
