#pragma once

#include "holdfast/persistence/sql/indexed_journal.hpp"
#include "holdfast/persistence/sql/stock_reader.hpp"

namespace holdfast::sql {

/// The stocks that are short, and the reservations which that puts at risk.
[[nodiscard]] shortfall_page find_shortfalls(const indexed_journal& history, stock_reader& stocks,
                                             const list_shortfalls& query);

}  // namespace holdfast::sql
