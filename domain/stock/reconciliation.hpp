#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "holdfast/domain/stock/supply.hpp"

namespace holdfast {

enum class difference_kind : std::uint8_t {
  /// The ledger has unsold units that no actor has: a grant or a credit was lost.
  stranded_units,
  /// The actors have units that the ledger has not.
  phantom_units,
  /// A hold outlived its deadline.
  overdue_hold,
  /// A stock level is not the sum of its movements.
  unbalanced_level,
  /// Redis has other figures for a SKU than the ledger.
  stale_mirror,
};

[[nodiscard]] std::string_view to_text(difference_kind kind);
[[nodiscard]] std::optional<difference_kind> parse_difference_kind(std::string_view text);

struct difference {
  difference_kind kind = difference_kind::stranded_units;
  std::optional<sku_name> sku;
  std::optional<warehouse_name> warehouse;
  std::optional<reservation_id> reservation;
  std::string detail;
  bool repaired = false;

  friend bool operator==(const difference&, const difference&) = default;
};

/// What one pass of the reconciler found.
struct reconciliation {
  instant finished_at;
  /// How many SKUs and stock levels were compared.
  std::int64_t checked = 0;
  std::vector<difference> differences;
  /// False if the ledger would not take it, so that only the node that made it knows it.
  bool is_stored = true;

  [[nodiscard]] std::int64_t repaired() const;
};

/// A SKU's unsold units at one moment, as the actors and as the ledger count them.
struct sku_snapshot {
  sku_stock in_ledger;
  /// In buckets and with the quota manager, once every grant has been committed or given back.
  pool_units in_actors;
};

[[nodiscard]] std::vector<difference> compare(const sku_snapshot& snapshot);

/// Compares a SKU in the writer's memory with the same in SQL, at one position of the journal.
[[nodiscard]] std::optional<difference> compare_writer(const sku_stock& in_ledger,
                                                       const sku_stock& in_writer);

/// A stock level that is not what its movements sum to.
[[nodiscard]] difference unbalanced(const sku_name& sku, const warehouse_name& warehouse,
                                    const levels& stored, const levels& summed);

}  // namespace holdfast
