#include "simulator/model/shop.hpp"

namespace holdfast::testing::model {

const shelf& shop::shelf_of(const sku_name& sku, const warehouse_name& warehouse) const {
  static const shelf empty;
  const bool exists = products.contains(sku) && products.at(sku).shelves.contains(warehouse);
  return exists ? products.at(sku).shelves.at(warehouse) : empty;
}

shelf& shop::open(const sku_name& sku, const warehouse_name& warehouse) {
  shelf& local = products[sku].shelves[warehouse];
  local.sells = sells(warehouse);
  return local;
}

const booking* shop::find(const reservation_id& id) const {
  const auto found = reservations.find(id);
  return found != reservations.end() ? found->second.get() : nullptr;
}

bool shop::is_behind(const booking& hold) const {
  return std::ranges::any_of(hold.lines, [&](const booking_line& line) {
    return line.preordered > 0 && line.preordered > shelf_of(line.sku, line.warehouse).queued_for(hold.id);
  });
}

std::int64_t shop::place_of(const booking& hold) const {
  if (hold.state != hold_state::waiting) return 0;
  const std::vector<reservation_id>& waiters = products.at(hold.awaited_sku()).waiters;
  return 1 + (std::ranges::find(waiters, hold.id) - waiters.begin());
}

units shop::units_awaited(const sku_name& sku) const {
  units sum = 0;
  for (const reservation_id& id : products.at(sku).waiters) sum += find(id)->awaited_units();
  return sum;
}

std::int64_t shop::priority_of(const sku_name& sku, const warehouse_name& warehouse) const {
  const std::int64_t defined =
      warehouses.contains(warehouse) ? warehouses.at(warehouse).priority.value_or(0) : 0;
  return shelf_of(sku, warehouse).priority.value_or(defined);
}

std::vector<warehouse_name> shop::preferred_warehouses(const sku_name& sku) const {
  const std::map<warehouse_name, shelf>& shelves = products.at(sku).shelves;
  std::vector<warehouse_name> names;
  names.reserve(shelves.size());
  for (const auto& [name, each] : shelves) names.push_back(name);
  std::ranges::stable_sort(names, {}, [&](const warehouse_name& name) { return priority_of(sku, name); });
  return names;
}

bool shop::sells(const warehouse_name& warehouse) const {
  return !warehouses.contains(warehouse) || warehouses.at(warehouse).sells;
}

bool shop::sells_to(const warehouse_name& warehouse, const std::optional<channel_name>& channel) const {
  if (!warehouses.contains(warehouse)) return true;
  const warehouse_definition& rules = warehouses.at(warehouse);
  return rules.sells && (!rules.channels || (channel && std::ranges::count(*rules.channels, *channel) > 0));
}

void shop::apply_warehouse_rules() {
  for (auto& [sku, stock] : products) {
    for (auto& [warehouse, local] : stock.shelves) local.sells = sells(warehouse);
  }
}

bool shop::is_unknown(const warehouse_name& warehouse) const {
  return !warehouses.empty() && !warehouses.contains(warehouse) &&
         std::ranges::none_of(products,
                              [&](const auto& each) { return each.second.shelves.contains(warehouse); });
}

bool shop::has_unknown(const std::vector<warehouse_name>& names) const {
  return std::ranges::any_of(names, [&](const warehouse_name& name) { return is_unknown(name); });
}

bool shop::has_unknown(const line_sums& lines) const {
  return std::ranges::any_of(
      lines, [&](const auto& line) { return line.first.second && is_unknown(*line.first.second); });
}

std::vector<instant> shop::turning_points() const {
  std::vector<instant> times;
  const auto add = [&](const std::optional<instant>& time) {
    if (time) times.push_back(*time);
  };
  for (const auto& [name, each] : sales) {
    add(each.rules.opens_at);
    add(each.rules.closes_at);
    for (const sale_window& window : each.rules.windows) {
      add(window.opens_at);
      add(window.closes_at);
    }
  }
  for (const auto& [sku, stock] : products) {
    for (const auto& [warehouse, local] : stock.shelves) {
      for (const auto& [channel, each] : local.quotas) add(each.until);
      for (const auto& [name, each] : local.deliveries) {
        if (each.expected_at) add(*each.expected_at + millis{1});
      }
    }
  }
  return times;
}

}  // namespace holdfast::testing::model
