#include "holdfast/domain/stock/stock_reads.hpp"

#include <algorithm>

#include "holdfast/domain/stock/deliveries.hpp"

namespace holdfast {

stock_report stock_view::report(const sku_stock& stock, std::span<const warehouse_name> warehouses,
                                const std::optional<channel_name>& channel) const {
  const auto is_current = [&](const warehouse_stock& local) { return next_quota_end(local) > now; };
  if (warehouses.empty() && std::ranges::all_of(stock.warehouses, is_current))
    return report_on(stock, priorities, {}, channel);
  sku_stock shown{.sku = stock.sku, .waiting = stock.waiting};
  for_each_stock(stock, warehouses, [&](const warehouse_stock& local) {
    end_quotas(shown.warehouses.emplace_back(local), now);
  });
  return report_on(shown, priorities, {}, channel);
}

sku_stock stock_view::policies(sku_stock stock, const sale_book& sales) const {
  for (warehouse_stock& local : stock.warehouses) {
    end_quotas(local, now);
    local.priority = priority_of(local, priorities);
  }
  for (const sale_ptr& rules : sales.of(stock.sku)) stock.sales.push_back(*rules);
  return stock;
}

std::optional<problem> check_warehouses_of(const command& query, const warehouse_book& warehouses) {
  if (warehouses.defined().empty()) return std::nullopt;
  const auto check = [&]<class Query>(const Query& each) -> std::optional<problem> {
    if constexpr (std::is_same_v<Query, list_reservations>) {
      return each.warehouse ? warehouses.check_known(*each.warehouse) : std::nullopt;
    } else if constexpr (requires { warehouses.check_known(each.warehouses); }) {
      return warehouses.check_known(each.warehouses);
    } else {
      return std::nullopt;
    }
  };
  return std::visit(check, query);
}

delivery_list deliveries_of(const sku_stock& stock) {
  delivery_list all;
  for (const warehouse_stock& local : stock.warehouses) {
    for (const delivery& each : local.deliveries) all.items.push_back({local.warehouse, each});
  }
  std::ranges::stable_sort(all.items, comes_before, &expected_delivery::expected);
  return all;
}

}  // namespace holdfast
