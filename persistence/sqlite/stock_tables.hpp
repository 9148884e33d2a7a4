#pragma once

#include <optional>

#include "holdfast/domain/books.hpp"
#include "holdfast/persistence/sqlite/database.hpp"

namespace holdfast::sqlite {

[[nodiscard]] std::optional<sku_stock> read_sku(database& db, const sku_name& sku);

/// Writes the rows that have changed, each once.
void write_sku(database& db, const open_sku& sku);

}  // namespace holdfast::sqlite
