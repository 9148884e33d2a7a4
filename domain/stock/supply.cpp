#include "holdfast/domain/stock/supply.hpp"

#include <algorithm>
#include <functional>

#include "holdfast/base/ensure.hpp"

namespace holdfast {

pool_layout layout_of(const sku_stock& stock, const warehouse_priorities& priorities) {
  pool_layout layout;
  boost::container::small_vector<std::pair<std::int64_t, std::uint32_t>, 4> preferred;
  boost::container::small_vector<pool_index, 4> firsts;
  layout.pools.reserve(stock.warehouses.size());
  for (std::uint32_t where = 0; where < stock.warehouses.size(); ++where) {
    const warehouse_stock& local = stock.warehouses[where];
    preferred.emplace_back(priority_of(local, priorities), where);
    firsts.push_back(static_cast<pool_index>(layout.pools.size()));
    layout.pools.push_back({.warehouse = where});
    for (std::uint32_t which = 0; which < local.quotas.size(); ++which) {
      const quota& each = local.quotas[which];
      layout.pools.push_back({where, which, each.channel, each.keep, each.borrow});
    }
  }
  if (!std::ranges::is_sorted(preferred)) std::ranges::sort(preferred);
  layout.shelves.reserve(preferred.size());
  layout.by_name.resize(preferred.size());
  for (const auto& [priority, where] : preferred) {
    const warehouse_stock& local = stock.warehouses[where];
    layout.by_name[where] = static_cast<std::uint32_t>(layout.shelves.size());
    layout.shelves.push_back({local.warehouse, firsts[where],
                              firsts[where] + 1 + static_cast<pool_index>(local.quotas.size()), local.rules});
  }
  return layout;
}

const shelf* pool_layout::find(const warehouse_name& warehouse) const {
  const auto name_of = [&](std::uint32_t rank) -> const warehouse_name& { return shelves[rank].warehouse; };
  const auto found = std::ranges::lower_bound(by_name, warehouse, {}, name_of);
  return found != by_name.end() && name_of(*found) == warehouse ? &shelves[*found] : nullptr;
}

pool_units unsold_of(const sku_stock& stock) {
  pool_units unsold;
  for (const warehouse_stock& local : stock.warehouses) {
    unsold.push_back(local.unassigned());
    for (const quota& each : local.quotas) unsold.push_back(each.unsold);
  }
  return unsold;
}

pool_units on_sale_of(const sku_stock& stock) {
  pool_units unsold;
  for (const warehouse_stock& local : stock.warehouses) {
    unsold.push_back(local.unassigned() - local.offered_of(0));
    for (std::size_t at = 0; at < local.quotas.size(); ++at)
      unsold.push_back(local.quotas[at].unsold - local.offered_of(at + 1));
  }
  return unsold;
}

void add(pool_units& to, const portions& parts) {
  for (const portion& part : parts) to.at(part.pool) += part.quantity;
}

void add(pool_units& to, const pool_units& more) {
  ensure(to.size() == more.size(), "units of one epoch have the same pools");
  std::ranges::transform(to, more, to.begin(), std::plus{});
}

void subtract(pool_units& from, const portions& parts) {
  for (const portion& part : parts) from.at(part.pool) -= part.quantity;
}

void merge(portions& into, portion part) {
  const auto found = std::ranges::find(into, part.pool, &portion::pool);
  if (found == into.end()) {
    into.push_back(part);
  } else {
    found->quantity += part.quantity;
  }
}

}  // namespace holdfast
