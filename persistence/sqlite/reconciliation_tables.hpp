#pragma once

#include <optional>

#include "holdfast/persistence/ledger_reader.hpp"
#include "holdfast/persistence/sqlite/database.hpp"

namespace holdfast::sqlite {

/// A pass that found nothing is kept only until the next one.
void store_reconciliation(database& db, const reconciliation& pass, deadline_cursor checked_until);

[[nodiscard]] std::optional<kept_reconciliation> read_last_reconciliation(database& db);

}  // namespace holdfast::sqlite
