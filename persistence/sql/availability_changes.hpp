#pragma once

#include "holdfast/persistence/ledger_reader.hpp"
#include "holdfast/persistence/sql/stock_reader.hpp"

namespace holdfast::sql {

/// The next names of the availability feed. It stores nothing: a stretch of the journal, and of time, says
/// what may have changed in it. A warehouse's definition may change anything, so everything is listed after
/// one.
[[nodiscard]] changed_names find_availability_changes(journal& source, stock_reader& stocks,
                                                      const list_availability_changes& query, instant now);

}  // namespace holdfast::sql
