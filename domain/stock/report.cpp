#include "holdfast/domain/stock/report.hpp"

#include <algorithm>

#include "holdfast/domain/stock/allocation.hpp"

namespace holdfast {
namespace {

stock_figures figures_of(const warehouse_stock& local, units may_sell) {
  stock_figures figures{.on_hand = local.level.on_hand,
                        .available = local.available(),
                        .safety = local.safety(),
                        .cart = local.level.cart,
                        .ordered = local.level.ordered,
                        .paid = local.level.paid,
                        .shortfall = local.shortfall(),
                        .shared = local.shared(),
                        .sellable = may_sell};
  for (const quota& part : local.quotas) figures.quotas.emplace(part.channel, part.unsold);
  return figures;
}

}  // namespace

stock_figures& stock_figures::operator+=(const stock_figures& other) {
  using self = stock_figures;
  for (const auto figure : {&self::on_hand, &self::available, &self::safety, &self::cart, &self::ordered,
                            &self::paid, &self::shortfall, &self::shared, &self::sellable}) {
    this->*figure += other.*figure;
  }
  for (const auto& [channel, unsold] : other.quotas) quotas[channel] += unsold;
  return *this;
}

stock_report brief_report_on(const sku_stock& stock) {
  stock_report report{.sku = stock.sku};
  for (const warehouse_stock& local : stock.warehouses) {
    units kept = 0;
    for (const quota& part : local.quotas) kept += std::min(part.keep, part.unsold);
    report.total += figures_of(local, local.available() - kept);
  }
  return report;
}

stock_report report_on(const sku_stock& stock, const warehouse_priorities& priorities,
                       const std::optional<warehouse_name>& warehouse,
                       const std::optional<channel_name>& channel) {
  const pool_layout layout = layout_of(stock, priorities);
  const pool_units unsold = unsold_of(stock);

  stock_report report{.sku = stock.sku};
  for (const shelf& each : layout.shelves) {
    if (warehouse && each.warehouse != *warehouse) continue;
    const warehouse_stock& local = stock.warehouses[layout.pools[each.first].warehouse];
    stock_figures figures = figures_of(local, sellable(layout, each, unsold, channel));
    report.total += figures;
    report.warehouses.push_back({each.warehouse, std::move(figures)});
  }
  return report;
}

}  // namespace holdfast
