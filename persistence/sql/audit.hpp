#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "holdfast/persistence/journal/entry_codec.hpp"
#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::sql {

struct audit_report {
  std::int64_t levels = 0;
  std::int64_t movements = 0;
  /// The books balance if there are none.
  std::vector<std::string> faults;
};

/// Visits the pages of an archive in order, from the journal's first entry up to `until`. Throws
/// `storage_error` if it cannot.
using archive_reader = std::function<void(position until, const page_visitor& visit)>;

/// Replays every movement from the first, without the index: no entry is missing, no account is ever
/// overdrawn, no hold takes units that are not free unless they were sold already, no change to a reservation
/// passes over an earlier one, and the sums are the stored levels. Call it in a transaction; with a snapshot,
/// nodes may be running.
///
/// Without the `archive`, it begins with the balances brought forward. With it, it also checks those, and
/// that the ledger still knows every archived id.
[[nodiscard]] audit_report audit(connection& db, const archive_reader& archive = {});

}  // namespace holdfast::sql
