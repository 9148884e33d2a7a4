#include "simulator/model/offers.hpp"

namespace holdfast::testing::model {
namespace {

std::vector<unsold_units> possible_layouts(const shelf& local, instant now) {
  std::vector<unsold_units> found{{local.available()}};
  for (const auto& [channel, each] : local.quotas) {
    if (!local.sells || !each.is_in_force(now)) continue;
    std::vector<unsold_units> refined;
    for (const unsold_units& so_far : found) {
      for (units unsold = each.unsold.least; unsold <= std::min(each.unsold.most, so_far.shared); ++unsold) {
        unsold_units& next = refined.emplace_back(so_far);
        next.shared -= unsold;
        next.quotas[channel] = {channel, unsold, each.keep, each.borrow};
      }
    }
    found = std::move(refined);
  }
  return found;
}

void offer_to(const shop& state, const booking& waiter, offers& round) {
  std::vector<std::pair<warehouse_name, units>> usable;
  units total = 0;
  for (const warehouse_name& warehouse : state.preferred_warehouses(waiter.awaited_sku())) {
    if (!state.sells_to(warehouse, waiter.channel)) continue;
    total += usable.emplace_back(warehouse, round.rest.at(warehouse).sellable(waiter.channel)).second;
  }
  if (total < waiter.awaited_units()) return;
  const warehouse_sums& parts = round.offered[waiter.id] = allocation_of(waiter.awaited_units(), usable);
  for (const auto& [warehouse, quantity] : parts) round.rest.at(warehouse).take(waiter.channel, quantity);
}

}  // namespace

units unsold_units::sellable(const std::optional<channel_name>& channel) const {
  units sum = shared;
  for (const auto& [owner, each] : quotas) {
    if (owner == channel && !each.borrow) return each.unsold;
    sum += owner == channel ? each.unsold : std::max<units>(each.unsold - each.keep, 0);
  }
  return sum;
}

void unsold_units::take(const std::optional<channel_name>& channel, units quantity) {
  const auto take_from = [&](units& pool, units kept) {
    const units part = std::clamp<units>(pool - kept, 0, quantity);
    pool -= part;
    quantity -= part;
  };
  if (channel && quotas.contains(*channel)) take_from(quotas.at(*channel).unsold, 0);
  take_from(shared, 0);
  for (auto& [owner, each] : quotas) take_from(each.unsold, each.keep);
}

std::vector<offers> possible_offers(const shop& state, const sku_name& sku, instant now) {
  const product& stock = state.products.at(sku);
  std::vector<offers> rounds(1);
  for (const auto& [warehouse, local] : stock.shelves) {
    std::vector<offers> refined;
    for (const unsold_units& layout : possible_layouts(local, now)) {
      for (const offers& so_far : rounds) refined.emplace_back(so_far).rest[warehouse] = layout;
    }
    rounds = std::move(refined);
  }
  for (offers& round : rounds) {
    for (const reservation_id& id : stock.waiters) offer_to(state, *state.find(id), round);
  }
  return rounds;
}

warehouse_sums allocation_of(units quantity, const std::vector<std::pair<warehouse_name, units>>& in_order) {
  if (quantity == 0) return {};
  for (const auto& [warehouse, there] : in_order) {
    if (there >= quantity) return {{warehouse, quantity}};
  }
  warehouse_sums parts;
  for (const auto& [warehouse, there] : in_order) {
    const units part = std::min(quantity, there);
    if (part > 0) parts[warehouse] = part;
    quantity -= part;
  }
  return parts;
}

}  // namespace holdfast::testing::model
