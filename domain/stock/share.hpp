#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "holdfast/domain/stock/allocation.hpp"

namespace holdfast {

/// One bucket's part of a SKU's unsold units.
///
/// A share also knows a ceiling: the most that all buckets together can have. It allocates against the
/// ceiling, where every earlier choice (warehouse, quota) looks as good as it possibly can. If the result
/// lies within its own units, the whole stock would have given the same result, so splitting a SKU changes no
/// answer.
class share {
public:
  enum class verdict : std::uint8_t {
    granted,
    /// Not even all buckets together have the units.
    refused,
    /// It depends on what the other buckets have.
    undecided,
  };

  struct result {
    verdict outcome = verdict::refused;
    portions parts;
  };

  share(pool_layout layout, pool_units own, pool_units ceiling);

  [[nodiscard]] result take(const demand& wanted);

  /// Learns of units that went back on sale or, if negative, that the writer took: in this share or in
  /// another.
  void note_return(const portions& parts, bool is_mine);

  [[nodiscard]] const pool_units& own() const { return own_; }

  /// Whether the writer has taken more from this share than it had.
  [[nodiscard]] bool is_overdrawn() const;

  /// Whether a pool has nearly run dry here while the other buckets may have plenty.
  [[nodiscard]] bool is_running_low() const;

private:
  pool_layout layout_;
  pool_units own_;
  pool_units dealt_;
  pool_units ceiling_;
};

/// Splits every pool as evenly as whole units allow. A debt goes to the first.
[[nodiscard]] std::vector<pool_units> split_evenly(const pool_units& total, std::size_t count);

}  // namespace holdfast
