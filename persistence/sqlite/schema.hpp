#pragma once

#include "holdfast/persistence/sqlite/database.hpp"

namespace holdfast::sqlite {

/// The version of the schema that this build writes.
[[nodiscard]] int current_schema_version();

/// Throws `storage_error` unless `db` is a Holdfast ledger that this build can read. Writes nothing.
void check_schema(database& db);

/// Brings a ledger, or an empty database, to the current version in one transaction.
void migrate(database& db);

}  // namespace holdfast::sqlite
