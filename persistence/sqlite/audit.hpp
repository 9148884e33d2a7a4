#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace holdfast::sqlite {

struct audit_report {
  std::int64_t levels = 0;
  std::int64_t movements = 0;
  /// The books balance if there are none.
  std::vector<std::string> faults;
};

/// Checks the file, then replays every movement from the first, without the index: no entry is missing, no
/// account is ever overdrawn, no hold takes units that are not free, and the sums are the stored levels. It
/// reads one snapshot, so the node may be running. Throws `storage_error` if there is no ledger to read.
[[nodiscard]] audit_report audit(const std::filesystem::path& ledger_file);

}  // namespace holdfast::sqlite
