#include "holdfast/domain/stock/allocation.hpp"

#include <algorithm>

namespace holdfast {
namespace {

/// What a request on `channel` may take from one pool: another channel's quota only lends.
units spare(const pool& from, units unsold, const std::optional<channel_name>& channel) {
  return from.channel && from.channel != channel ? std::max<units>(unsold - from.keep, 0) : unsold;
}

/// Calls `visit` with each pool that `channel` may draw on, in the order in which it does.
template <class Visitor>
void for_each_source(const pool_layout& layout, const shelf& from, const std::optional<channel_name>& channel,
                     Visitor visit) {
  pool_index own = from.first + 1;
  while (own < from.end && layout.pools[own].channel != channel) ++own;
  if (own < from.end) {
    visit(own);
    if (!layout.pools[own].borrow) return;
  }
  for (pool_index other = from.first; other < from.end; ++other) {
    if (other != own) visit(other);
  }
}

const shelf* find_shelf(const pool_layout& layout, const warehouse_name& warehouse) {
  const auto found = std::ranges::find(layout.shelves, warehouse, &shelf::warehouse);
  return found == layout.shelves.end() ? nullptr : &*found;
}

}  // namespace

units demand::total() const {
  units sum = anywhere;
  for (const named_units& each : named) sum += each.quantity;
  return sum;
}

units sellable(const pool_layout& layout, const shelf& from, const pool_units& unsold,
               const std::optional<channel_name>& channel) {
  units sum = 0;
  for_each_source(layout, from, channel,
                  [&](pool_index source) { sum += spare(layout.pools[source], unsold[source], channel); });
  return sum;
}

units obtainable(const pool_layout& layout, const pool_units& unsold, const demand& wanted) {
  units for_named = 0;
  for (const named_units& each : wanted.named) {
    if (const shelf* from = find_shelf(layout, each.warehouse)) {
      for_named += std::min(each.quantity, sellable(layout, *from, unsold, wanted.channel));
    }
  }
  units everywhere = 0;
  for (const shelf& from : layout.shelves) everywhere += sellable(layout, from, unsold, wanted.channel);
  return for_named + std::min(wanted.anywhere, everywhere - for_named);
}

std::optional<portions> allocate(const pool_layout& layout, pool_units& unsold, const demand& wanted) {
  if (obtainable(layout, unsold, wanted) < wanted.total()) return std::nullopt;

  portions taken;
  const auto draw = [&](const shelf& from, units missing) {
    for_each_source(layout, from, wanted.channel, [&](pool_index source) {
      const units quantity = std::min(missing, spare(layout.pools[source], unsold[source], wanted.channel));
      if (quantity == 0) return;
      unsold[source] -= quantity;
      missing -= quantity;
      merge(taken, {source, quantity});
    });
    return missing;
  };

  for (const named_units& each : wanted.named) draw(*find_shelf(layout, each.warehouse), each.quantity);

  const auto alone = std::ranges::find_if(layout.shelves, [&](const shelf& from) {
    return sellable(layout, from, unsold, wanted.channel) >= wanted.anywhere;
  });
  auto from = alone == layout.shelves.end() ? layout.shelves.begin() : alone;
  for (units missing = wanted.anywhere; missing > 0; ++from) missing = draw(*from, missing);
  return taken;
}

bool covers(const pool_layout& layout, const pool_units& unsold, const portions& parts,
            const std::optional<channel_name>& channel) {
  return std::ranges::all_of(parts, [&](const portion& part) {
    return part.pool < unsold.size() &&
           part.quantity <= spare(layout.pools[part.pool], unsold[part.pool], channel);
  });
}

}  // namespace holdfast
