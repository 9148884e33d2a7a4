#include "holdfast/domain/stock/report.hpp"

#include <algorithm>

#include <boost/container/small_vector.hpp>

namespace holdfast {
namespace {

stock_figures figures_of(const warehouse_stock& local, const std::optional<channel_name>& channel) {
  stock_figures figures{.on_hand = local.level.on_hand,
                        .available = local.available(),
                        .safety = local.safety(),
                        .cart = local.level.cart,
                        .ordered = local.level.ordered,
                        .paid = local.level.paid,
                        .shortfall = local.shortfall(),
                        .shared = local.shared(),
                        .sellable = sellable_in(local, channel),
                        .unsellable = local.unsellable(),
                        .incoming = local.incoming(),
                        .backordered = local.backordered()};
  for (const quota& part : local.quotas)
    figures.quotas.emplace(part.channel, local.sells() ? part.unsold : 0);
  return figures;
}

}  // namespace

stock_figures& stock_figures::operator+=(const stock_figures& other) {
  using self = stock_figures;
  for (const auto figure : {&self::on_hand, &self::available, &self::safety, &self::cart, &self::ordered,
                            &self::paid, &self::shortfall, &self::shared, &self::sellable, &self::unsellable,
                            &self::incoming, &self::backordered}) {
    this->*figure += other.*figure;
  }
  for (const auto& [channel, unsold] : other.quotas) quotas[channel] += unsold;
  return *this;
}

units sellable_in(const warehouse_stock& local, const std::optional<channel_name>& channel) {
  if (!local.rules->serves(channel)) return 0;
  units sum = std::max<units>(local.unassigned() - local.offered_of(0), 0);
  for (std::size_t at = 0; at < local.quotas.size(); ++at) {
    const quota& part = local.quotas[at];
    const bool is_own = part.channel == channel;
    const units there = std::max<units>(part.unsold - local.offered_of(at + 1) - (is_own ? 0 : part.keep), 0);
    if (is_own && !part.borrow) return there;
    sum += there;
  }
  return sum;
}

stock_report brief_report_on(const sku_stock& stock) {
  stock_report report{.sku = stock.sku, .waiting = stock.waiting};
  for (const warehouse_stock& local : stock.warehouses) report.total += figures_of(local, {});
  return report;
}

stock_report report_on(const sku_stock& stock, const warehouse_priorities& priorities,
                       const std::optional<warehouse_name>& warehouse,
                       const std::optional<channel_name>& channel) {
  boost::container::small_vector<std::pair<std::int64_t, const warehouse_stock*>, 4> preferred;
  for_each_stock(
      stock, warehouse ? std::span{&*warehouse, 1} : std::span<const warehouse_name>{},
      [&](const warehouse_stock& local) { preferred.emplace_back(priority_of(local, priorities), &local); });
  std::ranges::sort(preferred);
  stock_report report{.sku = stock.sku, .waiting = stock.waiting};
  report.warehouses.reserve(preferred.size());
  for (const auto& [priority, local] : preferred) {
    report.warehouses.push_back({local->warehouse, figures_of(*local, channel)});
    report.total += report.warehouses.back().figures;
  }
  return report;
}

}  // namespace holdfast
