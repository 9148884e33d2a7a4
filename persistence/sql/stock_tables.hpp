#pragma once

#include <span>
#include <vector>

#include "holdfast/domain/journal/working_set.hpp"
#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::sql {

/// Those of `skus` that exist, in the same order.
[[nodiscard]] std::vector<sku_stock> read_skus(connection& db, std::span<const sku_name> skus);

[[nodiscard]] std::vector<sku_name> read_sku_names(connection& db, const sku_name& after, std::size_t limit);

/// Writes the rows that have changed, each once, and gives new stocks their numbers.
void write_skus(connection& db, std::span<open_sku> skus);

/// Fills in each count's `moved_since`.
void read_physical_moves(connection& db, std::span<change::count* const> counts);
void write_physical_moves(connection& db, const physical_moves& moves);

}  // namespace holdfast::sql
