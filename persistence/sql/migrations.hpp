#pragma once

#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::sql {

// Once released, a step never changes: add another. Each needs a write transaction. Times are milliseconds
// since 1970.

void create_schema_1(connection& db);
void upgrade_to_schema_2(connection& db);

/// Part of the upgrade to schema 2. It fills the table `released_details` from the journal's records.
void fill_released_details(connection& db);

/// Throws `storage_error` if a node of Holdfast 0.1 is beating in a ledger of schema 1. It takes a second or
/// two to tell such a node from one that has just stopped.
void refuse_beside_released_nodes(connection& db);

}  // namespace holdfast::sql
