#pragma once

#include "holdfast/persistence/sql/indexed_journal.hpp"
#include "holdfast/persistence/sql/stock_reader.hpp"

namespace holdfast::sql {

// Searches for reservations. No table lists them, since every order would pay for it, so these go by the
// journal. They take turns on one thread, so each page does a bounded amount of work.

[[nodiscard]] reservation_page search_reservations(const indexed_journal& history,
                                                   const list_reservations& query);
[[nodiscard]] reservation_page find_holders(const indexed_journal& history, stock_reader& stocks,
                                            const list_holders& query);

}  // namespace holdfast::sql
