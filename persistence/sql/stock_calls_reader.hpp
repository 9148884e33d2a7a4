#pragma once

#include "holdfast/persistence/sql/indexed_journal.hpp"

namespace holdfast::sql {

/// The stock calls in the stretch of the journal that `page` covers, newest first, also those that moved
/// nothing. If those are more than the query's limit, the page is cut short to fit them.
[[nodiscard]] std::vector<past_call> read_calls_beside(movement_page& page, const indexed_journal& history,
                                                       const read_history& query);

}  // namespace holdfast::sql
