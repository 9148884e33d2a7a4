#pragma once

#include <functional>

#include "holdfast/persistence/sql/audit.hpp"
#include "holdfast/persistence/sqlite/database.hpp"

namespace holdfast {

/// Copies every table of a SQLite ledger into another ledger, and audits the copy, in one transaction. Throws
/// `storage_error`, having stored nothing, if the target is in use or has a history, or if the copy does not
/// balance. `on_copied` is told each table's name and rows.
sql::audit_report relocate(sqlite::database& source, sql::connection& target,
                           const std::function<void(std::string_view, std::int64_t)>& on_copied);

}  // namespace holdfast
