#include <cstdlib>

#include "holdfast/cli/archive/archive_folder.hpp"
#include "holdfast/cli/subcommands.hpp"
#include "holdfast/persistence/data_folder.hpp"
#include "holdfast/persistence/postgres/session.hpp"
#include "holdfast/persistence/sql/schema.hpp"
#include "holdfast/persistence/sqlite/ledger_file.hpp"

namespace holdfast::cli {
namespace {

sql::audit_report audit_ledger(const settings& options, const sql::archive_reader& files) {
  const std::filesystem::path file = data_folder::ledger_in(options.data);
  try {
    if (!options.ledger) return sqlite::audit(file, files);
    postgres::session db{{options.ledger->text, "holdfast audit"}};
    const sql::transaction snapshot{db, sql::transaction::kind::snapshot};
    sql::check_schema(db);
    return sql::audit(db, files);
  } catch (const storage_error& failure) {
    throw storage_error{fmt::format("cannot audit the ledger {}: {}",
                                    options.ledger ? "in PostgreSQL" : file.string(), failure.what())};
  }
}

}  // namespace

int run_audit(const settings& options, const std::filesystem::path& archive) {
  sql::archive_reader files;
  if (!archive.empty()) files = std::bind_front(archive::read_archive_folder, archive);
  const sql::audit_report report = audit_ledger(options, files);
  if (report.faults.empty()) {
    fmt::print("The books balance (movements: {}, stock levels: {}).\n", grouped(report.movements),
               grouped(report.levels));
    return EXIT_SUCCESS;
  }
  fmt::print("The books do not balance:\n  {}\n", fmt::join(report.faults, "\n  "));
  return EXIT_FAILURE;
}

}  // namespace holdfast::cli
