#include "simulator/judge/check_commit.hpp"

#include <set>

#include "simulator/promise.hpp"

namespace holdfast::testing {
namespace {

using signal_set = std::multiset<std::tuple<cause, sku_name, std::optional<warehouse_name>>>;

/// A change of a definition tells nothing, so both ends of a commit are looked at under the `rules` of its
/// start.
units available_under(const model::shop& rules, const warehouse_name& warehouse, const model::shelf& local) {
  return rules.sells(warehouse) ? local.surplus() : 0;
}

signal_set signals_due(const model::shop& before, const model::shop& after) {
  const auto is_sold_out = [&](const model::product& stock) {
    return std::ranges::all_of(stock.shelves, [&](const auto& each) {
      return available_under(before, each.first, each.second) == 0;
    });
  };
  const auto is_low = [&](const warehouse_name& warehouse, const model::shelf& local) {
    return local.low_at >= available_under(before, warehouse, local);
  };
  signal_set due;
  for (const auto& [sku, stock] : after.products) {
    if (before.products.contains(sku) && is_sold_out(before.products.at(sku)) != is_sold_out(stock))
      due.emplace(is_sold_out(stock) ? cause::sold_out : cause::back_in_stock, sku, std::nullopt);
    for (const auto& [warehouse, local] : stock.shelves) {
      const model::shelf& earlier = before.shelf_of(sku, warehouse);
      if (local.shortfall() != earlier.shortfall())
        due.emplace(local.shortfall() > 0 ? cause::shortfall : cause::shortfall_cleared, sku, warehouse);
      if (is_low(warehouse, local) != is_low(warehouse, earlier))
        due.emplace(is_low(warehouse, local) ? cause::low : cause::low_cleared, sku, warehouse);
    }
  }
  return due;
}

model::quota_map quotas_in(const stored_quotas& stored, const shelf_key& where) {
  return stored.contains(where) ? model::exactly(stored.at(where)) : model::quota_map{};
}

bool is_allowed_for(const model::shelf& local, const model::quota_map& stored, instant latest) {
  units set_aside = 0;
  for (const auto& [channel, each] : stored) {
    if (!local.quotas.contains(channel)) return false;
    model::channel_quota known = local.quotas.at(channel);
    if (!std::exchange(known.unsold, each.unsold).contains(each.unsold.least) || known != each) return false;
    set_aside += each.unsold.least;
  }
  return set_aside <= local.surplus() && std::ranges::all_of(local.quotas, [&](const auto& entry) {
           return stored.contains(entry.first) || !entry.second.is_in_force(latest);
         });
}

}  // namespace

void check_levels(const model::shop& after, const std::map<shelf_key, levels>& stored) {
  std::map<shelf_key, levels> expected;
  for (const auto& [sku, stock] : after.products) {
    for (const auto& [warehouse, local] : stock.shelves)
      expected[{sku, warehouse}] = {local.on_hand, local.cart, local.ordered, local.paid};
  }
  promise(stored == expected, "unbalanced: stock_levels is not the sum of the changes");
}

void check_signals(const model::shop& before, const model::shop& after, std::span<const event> events) {
  signal_set told;
  for (const event& each : events) {
    if (const auto* signal = std::get_if<stock_signal>(&each.subject))
      told.emplace(each.why, signal->sku, signal->warehouse);
  }
  promise(told == signals_due(before, after),
          "untold: the events do not say what sold out, came back, ran low or fell short");
}

bool has_quotas(const model::shop& state, const stored_quotas& stored) {
  for (const auto& [sku, stock] : state.products) {
    for (const auto& [warehouse, local] : stock.shelves) {
      if (local.quotas != quotas_in(stored, {sku, warehouse})) return false;
    }
  }
  return true;
}

void adopt_quotas(model::shop& state, const stored_quotas& stored, const clock_reading& clock) {
  for (auto& [sku, stock] : state.products) {
    for (auto& [warehouse, local] : stock.shelves) {
      model::quota_map quotas = quotas_in(stored, {sku, warehouse});
      promise(is_allowed_for(local, quotas, clock.now + clock.lead),
              "wrong quotas: the changes cannot have left those of {} in {} so", sku, warehouse);
      local.quotas = std::move(quotas);
    }
  }
}

}  // namespace holdfast::testing
