#include "holdfast/domain/stock/deliveries.hpp"

#include <algorithm>
#include <map>

#include "holdfast/domain/limits.hpp"

namespace holdfast {
namespace {

units promised_by(const delivery& each, instant now) {
  return each.expected_at && *each.expected_at < now ? 0 : each.quantity;
}

}  // namespace

bool comes_before(const delivery& left, const delivery& right) {
  const instant left_date = left.expected_at.value_or(instant::max());
  const instant right_date = right.expected_at.value_or(instant::max());
  return std::tie(left_date, left.name) < std::tie(right_date, right.name);
}

std::optional<problem> expect(warehouse_stock& stock, const delivery& coming) {
  std::erase_if(stock.deliveries, [&](const delivery& each) { return each.name == coming.name; });
  if (coming.quantity == 0) return std::nullopt;
  if (stock.deliveries.size() >= deliveries_per_stock_max) {
    return refusal(problem_code::too_large, "'{}' expects {} deliveries of this SKU, which is the limit",
                   stock.warehouse, deliveries_per_stock_max);
  }
  stock.deliveries.insert(std::ranges::lower_bound(stock.deliveries, coming, comes_before), coming);
  return std::nullopt;
}

std::optional<problem> note_receipt(warehouse_stock& stock, const delivery_name& name, units quantity) {
  const auto found = std::ranges::find(stock.deliveries, name, &delivery::name);
  if (found == stock.deliveries.end()) {
    return refusal(problem_code::not_found, "'{}' expects no delivery '{}' of this SKU", stock.warehouse,
                   name);
  }
  found->quantity -= quantity;
  if (found->quantity <= 0) stock.deliveries.erase(found);
  return std::nullopt;
}

units open_to_preorder(const warehouse_stock& stock, const std::optional<channel_name>& channel,
                       instant now) {
  const auto is_confined = [&](const quota& each) { return each.channel == channel && !each.borrow; };
  if (stock.deliveries.empty() || std::ranges::any_of(stock.quotas, is_confined)) return 0;
  units open = -stock.queued - stock.missing();
  for (const delivery& each : stock.deliveries) open += promised_by(each, now);
  return std::max<units>(open, 0);
}

dated_units next_covered(const warehouse_stock& stock, units quantity, instant now) {
  units open = -stock.queued - stock.missing();
  for (const delivery& each : stock.deliveries) {
    open += promised_by(each, now);
    if (open > 0) return {std::min(quantity, open), each.expected_at};
  }
  return {quantity};
}

units supply_plan::total() const {
  units sum = from_shelves.total();
  for (const named_units& each : from_deliveries) sum += each.quantity;
  return sum;
}

supply_plan plan_supply(const sku_stock& stock, const pool_layout& layout, const pool_units& unsold,
                        const demand& wanted, bool preorder, instant now) {
  supply_plan plan{{.channel = wanted.channel, .warehouses = wanted.warehouses}};
  std::map<const shelf*, units> ordered_ahead;
  const auto order_ahead = [&](const shelf& from, units rest) -> units {
    if (!preorder || rest == 0) return 0;
    const warehouse_stock& local = stock.warehouses[layout.pools[from.first].warehouse];
    const units quantity =
        std::min(rest, open_to_preorder(local, wanted.channel, now) - ordered_ahead[&from]);
    ordered_ahead[&from] += quantity;
    if (quantity > 0) plan.from_deliveries.push_back({from.warehouse, quantity});
    return quantity;
  };
  for (const named_units& each : wanted.named) {
    const shelf* from = usable_shelf(layout, wanted, each.warehouse);
    if (from == nullptr) continue;
    const units there = std::min(each.quantity, sellable(layout, *from, unsold, wanted.channel));
    if (there > 0) plan.from_shelves.named.push_back({each.warehouse, there});
    order_ahead(*from, each.quantity - there);
  }
  plan.from_shelves.anywhere = obtainable(layout, unsold, wanted) - plan.from_shelves.total();
  units rest = wanted.anywhere - plan.from_shelves.anywhere;
  if (!preorder || rest == 0) return plan;
  for (const shelf* from : usable_shelves(layout, wanted)) rest -= order_ahead(*from, rest);
  return plan;
}

}  // namespace holdfast
