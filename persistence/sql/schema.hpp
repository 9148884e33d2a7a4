#pragma once

#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::sql {

/// Throws `storage_error` unless `db` is a Holdfast ledger that this build can read. Writes nothing.
void check_schema(connection& db);

/// Brings a ledger, or an empty database, to the current version in one transaction. Throws `storage_error`
/// if a node that could not follow is still running on it.
void migrate(connection& db);

/// Tells this ledger from every other. Only those who can read the ledger know it.
[[nodiscard]] std::string identity_of(connection& db);

/// Raises a counter in the table `ledger`. It needs a write transaction.
[[nodiscard]] std::int64_t next_number(connection& db, std::string_view counter);

}  // namespace holdfast::sql
