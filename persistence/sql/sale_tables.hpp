#pragma once

#include <optional>
#include <vector>

#include "holdfast/domain/journal/working_set.hpp"
#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::sql {

[[nodiscard]] std::optional<sale> read_sale(connection& db, const sale_name& name);

/// `wanted` has rows of a place in `stocks`, and the SKU that is there.
void read_sales_of(connection& db, const table& wanted, std::vector<sku_stock>& stocks);

/// A sale that keeps its SKU keeps what its customers have taken.
[[nodiscard]] answer store_sale(connection& db, sale rules);
[[nodiscard]] answer remove_sale(connection& db, const sale_name& name);

void read_allowances(connection& db, working_set& open);
void write_allowances(connection& db, const working_set& open);

}  // namespace holdfast::sql
