#pragma once

#include "holdfast/persistence/sql/indexed_journal.hpp"

namespace holdfast::sql {

// Searches for reservations. No table lists them, since every order would pay for it, so these go by the
// journal. They share a thread with the coordinator's look-ups, so each does a bounded amount of work.

[[nodiscard]] reservation_page search_reservations(const indexed_journal& journal,
                                                   const list_reservations& query);
[[nodiscard]] reservation_page find_holders(const indexed_journal& journal, const list_holders& query);
[[nodiscard]] shortfall_page find_shortfalls(const indexed_journal& journal, const list_shortfalls& query);

}  // namespace holdfast::sql
