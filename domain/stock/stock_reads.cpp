#include "holdfast/domain/stock/stock_reads.hpp"

#include <algorithm>

namespace holdfast {

stock_report stock_view::report(const sku_stock& stock, const std::optional<warehouse_name>& warehouse,
                                const std::optional<channel_name>& channel) const {
  const auto has_quotas = [](const warehouse_stock& local) { return !local.quotas.empty(); };
  if (!warehouse && std::ranges::none_of(stock.warehouses, has_quotas)) return report_on(stock, priorities);
  sku_stock shown{.sku = stock.sku};
  if (!warehouse) {
    shown.warehouses = stock.warehouses;
  } else if (const warehouse_stock* local = stock.find(*warehouse)) {
    shown.warehouses = {*local};
  }
  for (warehouse_stock& local : shown.warehouses) end_quotas(local, now);
  return report_on(shown, priorities, {}, channel);
}

sku_stock stock_view::policies(sku_stock stock, const sale_book& sales) const {
  for (warehouse_stock& local : stock.warehouses) {
    end_quotas(local, now);
    local.priority = priority_of(local, priorities);
  }
  const std::span<const sale> governing = sales.of(stock.sku);
  stock.sales.assign(governing.begin(), governing.end());
  return stock;
}

}  // namespace holdfast
