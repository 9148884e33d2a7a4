#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::sql {

struct audit_report {
  std::int64_t levels = 0;
  std::int64_t movements = 0;
  /// The books balance if there are none.
  std::vector<std::string> faults;
};

/// Replays every movement from the first, without the index: no entry is missing, no account is ever
/// overdrawn, no hold takes units that are not free unless they were sold already, no change to a reservation
/// passes over an earlier one, and the sums are the stored levels. Call it in a transaction; with a snapshot,
/// nodes may be running.
[[nodiscard]] audit_report audit(connection& db);

}  // namespace holdfast::sql
