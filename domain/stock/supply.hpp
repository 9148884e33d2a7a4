#pragma once

#include <cstdint>
#include <optional>

#include <boost/container/small_vector.hpp>

#include "holdfast/domain/stock/stock.hpp"

namespace holdfast {

/// Names a pool within one epoch of one SKU. Whatever adds or removes a pool raises the epoch.
using pool_index = std::uint32_t;

/// A place where unsold units lie: a warehouse's shared units, or one of its quotas.
struct pool {
  /// Where the warehouse is in `sku_stock::warehouses`.
  std::uint32_t warehouse = 0;
  /// Where the quota is in `warehouse_stock::quotas`. Only meaningful with a channel.
  std::uint32_t quota = 0;
  std::optional<channel_name> channel;
  units keep = 0;
  bool borrow = true;
};

/// One warehouse's pools: the shared one at `first`, then its quotas in name order.
struct shelf {
  warehouse_name warehouse;
  pool_index first = 0;
  pool_index end = 0;
  warehouse_rules rules;
};

/// The pools of a SKU and the rules for drawing on them, without the numbers.
struct pool_layout {
  /// In the order in which warehouses are preferred.
  boost::container::small_vector<shelf, 1> shelves;
  /// In warehouse name order, so that an index means the same on nodes with different settings.
  boost::container::small_vector<pool, 1> pools;
  /// The places of the shelves, in warehouse name order.
  boost::container::small_vector<std::uint32_t, 2> by_name;

  [[nodiscard]] const shelf* find(const warehouse_name& warehouse) const;
};

/// A number of units for each pool.
using pool_units = boost::container::small_vector<units, 2>;

struct portion {
  pool_index pool = 0;
  units quantity = 0;

  friend bool operator==(const portion&, const portion&) = default;
};

/// Units of some pools, each pool named once.
using portions = boost::container::small_vector<portion, 1>;

[[nodiscard]] pool_layout layout_of(const sku_stock& stock, const warehouse_priorities& priorities);
/// Whether or not their warehouses sell.
[[nodiscard]] pool_units unsold_of(const sku_stock& stock);
/// What the buckets may have: those, less the offers to waiters.
[[nodiscard]] pool_units on_sale_of(const sku_stock& stock);

void add(pool_units& to, const portions& parts);
void add(pool_units& to, const pool_units& more);
void subtract(pool_units& from, const portions& parts);
void merge(portions& into, portion part);

}  // namespace holdfast
