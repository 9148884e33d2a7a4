#pragma once

#include <optional>
#include <vector>

#include "holdfast/domain/books.hpp"
#include "holdfast/persistence/sqlite/database.hpp"

namespace holdfast::sqlite {

[[nodiscard]] std::optional<sale> read_sale(database& db, const sale_name& name);
[[nodiscard]] std::vector<sale> read_sales_of(database& db, const sku_name& sku);

/// A sale that keeps its SKU keeps what its customers have taken.
[[nodiscard]] answer store_sale(database& db, sale rules);
[[nodiscard]] answer remove_sale(database& db, const sale_name& name);

void read_allowances(database& db, books& open);
void write_allowances(database& db, const books& open);

}  // namespace holdfast::sqlite
