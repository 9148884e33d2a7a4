#pragma once

#include <span>
#include <vector>

#include "holdfast/persistence/journal/journal_fold.hpp"
#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::sql {

// These tables are as of the checkpoint.

[[nodiscard]] sale_book read_sales(connection& db);
[[nodiscard]] std::vector<units> read_allowances(connection& db, std::span<const allowance_key> keys);

/// Stores the sales and the allowances of `fold`.
void write_sales(connection& db, const journal_fold& fold);

}  // namespace holdfast::sql
