#include "simulator/model/availability.hpp"

#include "simulator/model/kits.hpp"
#include "simulator/model/sales.hpp"

namespace holdfast::testing::model {

offering offering_of(const shop& state, const sku_name& name, const std::optional<channel_name>& channel,
                     const source_options& options, instant now, waiters turn) {
  if (!state.products.contains(name) && !state.kits.contains(name)) return {};
  const sku_sums parts = by_sku(unpack_kits(state, {{{name, std::nullopt}, 1}}).lines);
  if (const std::optional<instant> opening = next_opening(state, parts, channel, now); opening != now)
    return {.opens_at = opening};

  bounds whole{std::numeric_limits<units>::max(), std::numeric_limits<units>::max()};
  for (const auto& [sku, quantity] : parts) {
    bounds sum;
    for (const source& each : sources_of(state, sku, channel, options, now, turn))
      sum += {each.on_shelf.least + each.to_come, each.on_shelf.most + each.to_come};
    whole = {std::min(whole.least, sum.least / quantity), std::min(whole.most, sum.most / quantity)};
  }
  return {whole};
}

}  // namespace holdfast::testing::model
