#pragma once

#include "holdfast/persistence/sql/audit.hpp"
#include "holdfast/persistence/sqlite/log_copier.hpp"

namespace holdfast::sqlite {

// All of these throw `std::runtime_error` naming the cause.

void create_ledger(const std::filesystem::path& file);

/// Makes sure that the file is a ledger that this build can use. Writes nothing.
void check_ledger(const std::filesystem::path& file);

/// In WAL mode, with every commit synced. A process's connections that write share one `copier`, which the
/// first of them makes.
[[nodiscard]] std::unique_ptr<database> open_ledger(const std::filesystem::path& file, database::access mode,
                                                    std::shared_ptr<log_copier>& copier);

/// For a connection that is the only one of its process to write.
[[nodiscard]] std::unique_ptr<database> open_ledger(const std::filesystem::path& file, database::access mode);

/// Copies a ledger as of one moment, while nodes may be writing to it, and audits the copy. That has an
/// identity of its own, so that a node on it cannot link to one on the original. A copy that fails leaves
/// nothing behind.
[[nodiscard]] sql::audit_report back_up(const std::filesystem::path& file, const std::filesystem::path& copy);

/// Checks every page, and then the books.
[[nodiscard]] sql::audit_report audit(const std::filesystem::path& file,
                                      const sql::archive_reader& archive = {});

}  // namespace holdfast::sqlite
