#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <optional>

#include "holdfast/base/time.hpp"

namespace holdfast {

/// A number of units of one SKU.
using units = std::int64_t;

/// A generation of one SKU's grants. A grant commits only while the SKU is still in its epoch. The ledger
/// writer gives epochs out, each once, and keeps them in memory. They have no order.
enum class epoch : std::int64_t { none = 0, any = std::numeric_limits<std::int64_t>::max() };

/// A place in the ledger's journal. The first entry is at 1, and there are no gaps.
using position = std::int64_t;

/// Orders a SKU's waiters and pre-orders by their arrival.
enum class queue_ticket : std::int64_t { none = 0 };

/// Where a reader of the journal has got to. The seal tells that entry from whatever takes its place after
/// the ledger is restored from a backup.
struct bookmark {
  position entry = 0;
  std::optional<std::uint64_t> seal;
};

/// A place in the order of all deadlines: by time, then by the entry that set them.
struct deadline_cursor {
  instant due;
  position entry = 0;

  friend auto operator<=>(const deadline_cursor&, const deadline_cursor&) = default;
};

}  // namespace holdfast
