#include "holdfast/persistence/sqlite/audit.hpp"

#include <cstdlib>

#include "holdfast/cli/subcommands.hpp"
#include "holdfast/persistence/sqlite/data_folder.hpp"

namespace holdfast::cli {

int run_audit(const std::filesystem::path& data) {
  const sqlite::audit_report report = sqlite::audit(sqlite::data_folder::ledger_in(data));
  if (report.faults.empty()) {
    fmt::print("The books balance (movements: {}, stock levels: {}).\n", grouped(report.movements),
               grouped(report.levels));
    return EXIT_SUCCESS;
  }
  fmt::print("The books do not balance:\n  {}\n", fmt::join(report.faults, "\n  "));
  return EXIT_FAILURE;
}

}  // namespace holdfast::cli
