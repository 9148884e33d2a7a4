#pragma once

#include "holdfast/persistence/index/level_map.hpp"
#include "holdfast/persistence/journal/journal_fold.hpp"
#include "holdfast/persistence/sql/journal.hpp"

// The balances brought forward: what the archived movements sum to.

namespace holdfast::sql {

/// `fold` is of the stretch that is being archived.
void add_to_balances(connection& db, const journal_fold& fold);

[[nodiscard]] index::level_map read_balances(const journal& source);

/// The units in the queue of each stock that took pre-orders.
[[nodiscard]] std::map<stock_key, units> read_queued_balances(const journal& source);

[[nodiscard]] balance_page read_balance_page(const journal& source, const list_balances& query);

}  // namespace holdfast::sql
