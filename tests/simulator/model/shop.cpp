#include "simulator/model/shop.hpp"

namespace holdfast::testing::model {

std::vector<warehouse_name> product::preferred_warehouses() const {
  std::vector<warehouse_name> names;
  names.reserve(shelves.size());
  for (const auto& [name, each] : shelves) names.push_back(name);
  std::ranges::stable_sort(names, {}, [&](const warehouse_name& name) { return shelves.at(name).priority; });
  return names;
}

const shelf& shop::shelf_of(const sku_name& sku, const warehouse_name& warehouse) const {
  static const shelf empty;
  const bool exists = products.contains(sku) && products.at(sku).shelves.contains(warehouse);
  return exists ? products.at(sku).shelves.at(warehouse) : empty;
}

const booking* shop::find(const reservation_id& id) const {
  const auto found = reservations.find(id);
  return found != reservations.end() ? found->second.get() : nullptr;
}

std::vector<instant> shop::turning_points() const {
  std::vector<instant> times;
  const auto add = [&](const std::optional<instant>& time) {
    if (time) times.push_back(*time);
  };
  for (const auto& [name, each] : sales) {
    add(each.rules.opens_at);
    add(each.rules.closes_at);
  }
  for (const auto& [sku, stock] : products) {
    for (const auto& [warehouse, local] : stock.shelves) {
      for (const auto& [channel, each] : local.quotas) add(each.until);
    }
  }
  return times;
}

}  // namespace holdfast::testing::model
