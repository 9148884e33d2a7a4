#pragma once

#include <optional>
#include <vector>

#include "holdfast/domain/stock/supply.hpp"

namespace holdfast {

struct named_units {
  warehouse_name warehouse;
  units quantity = 0;

  friend bool operator==(const named_units&, const named_units&) = default;
};

/// What one request wants of one SKU.
struct demand {
  std::optional<channel_name> channel;
  /// Units that may come from any warehouse.
  units anywhere = 0;
  /// Units that must come from a certain warehouse, each named once.
  std::vector<named_units> named;
  /// The only ones that it may use, in its order of preference. With none, any.
  shared_value<std::vector<warehouse_name>> warehouses;

  [[nodiscard]] units total() const;

  friend bool operator==(const demand&, const demand&) = default;
};

using shelf_list = boost::container::small_vector<const shelf*, 4>;

/// Those that the request may take from, in its order of preference.
[[nodiscard]] shelf_list usable_shelves(const pool_layout& layout, const demand& wanted);
/// Null if the request may not take from that warehouse, or the SKU is not in it.
[[nodiscard]] const shelf* usable_shelf(const pool_layout& layout, const demand& wanted,
                                        const warehouse_name& warehouse);

/// What a request on `channel` may take from a warehouse that it may use.
[[nodiscard]] units sellable(const pool_layout& layout, const shelf& from, const pool_units& unsold,
                             const std::optional<channel_name>& channel);

/// How much of `wanted` there is. It can be allocated exactly when that is all of it.
[[nodiscard]] units obtainable(const pool_layout& layout, const pool_units& unsold, const demand& wanted);

/// Chooses warehouses and pools for `wanted` and takes the units out of `unsold`: all, or none.
///
/// Named warehouses are served first. The rest comes from the first warehouse that can fill it alone, or else
/// from each in turn. Within a warehouse: the channel's quota, the shared pool, then what other quotas lend.
[[nodiscard]] std::optional<portions> allocate(const pool_layout& layout, pool_units& unsold,
                                               const demand& wanted);

/// Whether the request may take exactly `parts` out of `unsold`.
[[nodiscard]] bool covers(const pool_layout& layout, const pool_units& unsold, const portions& parts,
                          const demand& wanted);

}  // namespace holdfast
