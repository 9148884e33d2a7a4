#pragma once

#include <span>
#include <vector>

#include "holdfast/persistence/sql/indexed_journal.hpp"

namespace holdfast::sql {

/// For each count: the goods that came, less those that left, after its `as_of`.
///
/// No table sums these, since every shipment would pay for it. It reads the SKUs' pages instead, newest
/// first, and stops where nothing can have happened late enough.
[[nodiscard]] std::vector<units> read_moves_since(const indexed_journal& history,
                                                  std::span<const count_stock> counts);

}  // namespace holdfast::sql
