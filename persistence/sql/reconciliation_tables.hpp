#pragma once

#include <optional>

#include "holdfast/persistence/ledger_upkeep.hpp"
#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::sql {

/// A pass that found nothing is kept only until the next one.
void store_reconciliation(connection& db, const reconciliation& pass, deadline_cursor checked_until);

[[nodiscard]] std::optional<kept_reconciliation> read_last_reconciliation(connection& db);

}  // namespace holdfast::sql
