#include "simulator/model/sources.hpp"

#include "simulator/model/offers.hpp"

namespace holdfast::testing::model {
namespace {

bounds left_by_waiters(const std::vector<offers>& rounds, const warehouse_name& warehouse,
                       const std::optional<channel_name>& channel) {
  bounds left{std::numeric_limits<units>::max(), 0};
  for (const offers& round : rounds) {
    const units there = round.rest.at(warehouse).sellable(channel);
    left = {std::min(left.least, there), std::max(left.most, there)};
  }
  return left;
}

/// Takes up to `wanted` of what is `there`, and returns what is still wanted.
units draw_on(units& there, units wanted, units& taken) {
  const units part = std::min(wanted, there);
  there -= part;
  taken += part;
  return wanted - part;
}

void allocate_sku(const line_sums& wanted, const sku_name& sku, std::vector<source> sources,
                  const std::optional<warehouse_name>& single, allocation& made) {
  units rest = wanted_in(wanted, sku, {});
  std::vector<std::pair<warehouse_name, units>> shelves;
  for (source& each : sources) {
    const std::pair where{sku, each.warehouse};
    const units named = wanted_in(wanted, sku, each.warehouse);
    draw_on(each.to_come, draw_on(each.on_shelf.most, named, made.from_shelves[where]),
            made.from_deliveries[where]);
    if (!single || single == each.warehouse) shelves.emplace_back(each.warehouse, each.on_shelf.most);
  }
  for (const auto& [warehouse, quantity] : allocation_of(rest, shelves)) {
    made.from_shelves[{sku, warehouse}] += quantity;
    rest -= quantity;
  }
  for (source& each : sources)
    rest = draw_on(each.to_come, rest, made.from_deliveries[{sku, each.warehouse}]);
}

}  // namespace

std::vector<source> sources_of(const shop& state, const sku_name& sku,
                               const std::optional<channel_name>& channel, const source_options& options,
                               instant now, waiters turn) {
  const product& stock = state.products.at(sku);
  const bool has_waiters = turn == waiters::go_first && !stock.waiters.empty();
  const std::vector<offers> rounds = has_waiters ? possible_offers(state, sku, now) : std::vector<offers>{};
  std::vector<source> found;
  for (const warehouse_name& warehouse :
       options.warehouses.empty() ? state.preferred_warehouses(sku) : options.warehouses) {
    if (!stock.shelves.contains(warehouse) || !state.sells_to(warehouse, channel)) continue;
    const shelf& local = stock.shelves.at(warehouse);
    found.push_back({warehouse,
                     has_waiters ? left_by_waiters(rounds, warehouse, channel) : local.sellable(channel, now),
                     options.preorder ? local.to_come(channel, now) : 0});
  }
  return found;
}

units wanted_in(const line_sums& wanted, const sku_name& sku,
                const std::optional<warehouse_name>& warehouse) {
  const auto found = wanted.find({sku, warehouse});
  return found != wanted.end() ? found->second : 0;
}

/// Lines that name a warehouse are filled first, and only from it.
bounds obtainable_from(const std::vector<source>& sources, const line_sums& wanted, const sku_name& sku) {
  const auto by = [&](units bounds::*end) {
    units named = 0;
    units spare = 0;
    for (const source& each : sources) {
      const units there = each.on_shelf.*end + each.to_come;
      const units filled = std::min(there, wanted_in(wanted, sku, each.warehouse));
      named += filled;
      spare += there - filled;
    }
    return named + std::min(spare, wanted_in(wanted, sku, {}));
  };
  return {by(&bounds::least), by(&bounds::most)};
}

std::optional<warehouse_name> single_warehouse_for(const line_sums& wanted, const source_map& sources,
                                                   const sku_name& leading) {
  for (const source& candidate : sources.at(leading)) {
    const bool has_all = std::ranges::all_of(sources, [&](const auto& entry) {
      const auto& [sku, usable] = entry;
      const units anywhere = wanted_in(wanted, sku, {});
      const auto found = std::ranges::find(usable, candidate.warehouse, &source::warehouse);
      return anywhere == 0 ||
             (found != usable.end() &&
              found->on_shelf.most >= anywhere + wanted_in(wanted, sku, candidate.warehouse));
    });
    if (has_all) return candidate.warehouse;
  }
  return std::nullopt;
}

allocation allocation_by_rule(const line_sums& wanted, const source_map& sources,
                              const std::optional<warehouse_name>& single) {
  allocation made;
  for (const auto& [sku, usable] : sources) allocate_sku(wanted, sku, usable, single, made);
  for (stock_sums* each : {&made.from_shelves, &made.from_deliveries})
    std::erase_if(*each, [](const auto& entry) { return entry.second == 0; });
  return made;
}

}  // namespace holdfast::testing::model
