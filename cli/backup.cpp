#include <cstdlib>

#include "holdfast/cli/subcommands.hpp"
#include "holdfast/persistence/data_folder.hpp"
#include "holdfast/persistence/sqlite/ledger_file.hpp"

namespace holdfast::cli {

int run_backup(const settings& options, const std::filesystem::path& copy) {
  if (options.ledger) throw std::runtime_error{"the ledger is in PostgreSQL; back it up with pg_dump"};
  const std::filesystem::path file = data_folder::ledger_in(options.data);
  sql::audit_report report;
  try {
    report = sqlite::back_up(file, copy);
  } catch (const std::runtime_error& failure) {
    throw std::runtime_error{
        fmt::format("cannot copy {} to {}: {}", file.string(), copy.string(), failure.what())};
  }
  if (!report.faults.empty()) {
    throw std::runtime_error{fmt::format("{} is written, but its books do not balance:\n  {}", copy.string(),
                                         fmt::join(report.faults, "\n  "))};
  }
  fmt::print(
      "{} has {} movements, and its books balance. To restore it, put it in an empty folder as ledger.db.\n",
      copy.string(), grouped(report.movements));
  return EXIT_SUCCESS;
}

}  // namespace holdfast::cli
