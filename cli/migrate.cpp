#include <cstdlib>

#include "holdfast/cli/subcommands.hpp"
#include "holdfast/persistence/data_folder.hpp"
#include "holdfast/persistence/postgres/session.hpp"
#include "holdfast/persistence/relocation.hpp"
#include "holdfast/persistence/sql/schema.hpp"
#include "holdfast/persistence/sqlite/ledger_file.hpp"

namespace holdfast::cli {

int run_migrate(const std::filesystem::path& data, const postgres_url& to) {
  const std::filesystem::path file = data_folder::ledger_in(data);
  try {
    if (!exists(file)) throw storage_error{"there is no such file"};
    // Its lock proves that no node is running, and keeps one from starting.
    const data_folder folder{data};
    sqlite::check_ledger(file);
    const auto source = sqlite::open_ledger(file, sqlite::database::access::write);
    sql::migrate(*source);
    postgres::session target{{to.text, "holdfast migrate", std::chrono::hours{1}}};
    const sql::audit_report report = relocate(*source, target, [](std::string_view table, std::int64_t rows) {
      fmt::print("  {:<16} {:>12} rows\n", table, grouped(rows));
      std::fflush(stdout);
    });
    fmt::print("The copy is stored, and its books balance (movements: {}, stock levels: {}).\n",
               grouped(report.movements), grouped(report.levels));
    folder.mark_as_moved();
    fmt::print("From now on, start every node with --ledger. {} is kept, but no node will sell from it.\n",
               file.string());
  } catch (const storage_error& failure) {
    throw storage_error{fmt::format("cannot migrate {}: {}", file.string(), failure.what())};
  }
  return EXIT_SUCCESS;
}

}  // namespace holdfast::cli
