#include "holdfast/domain/stock/allocation.hpp"

#include <algorithm>

namespace holdfast {
namespace {

/// What a request on `channel` may take from one pool: another channel's quota only lends. A bucket's pool is
/// negative while the writer has taken units that were granted too.
units spare(const pool& from, units unsold, const std::optional<channel_name>& channel) {
  return std::max<units>(from.channel && from.channel != channel ? unsold - from.keep : unsold, 0);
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

/// Named units need no list, and making one may take thousands of steps.
shelf_list shelves_for_the_rest(const pool_layout& layout, const demand& wanted) {
  return wanted.anywhere > 0 ? usable_shelves(layout, wanted) : shelf_list{};
}

units obtainable_from(const pool_layout& layout, const shelf_list& usable, const pool_units& unsold,
                      const demand& wanted) {
  units for_named = 0;
  for (const named_units& each : wanted.named) {
    if (const shelf* from = usable_shelf(layout, wanted, each.warehouse))
      for_named += std::min(each.quantity, sellable(layout, *from, unsold, wanted.channel));
  }
  if (wanted.anywhere == 0) return for_named;
  units everywhere = 0;
  for (auto from = usable.begin(); from != usable.end() && everywhere < for_named + wanted.anywhere; ++from)
    everywhere += sellable(layout, **from, unsold, wanted.channel);
  return for_named + std::min(wanted.anywhere, everywhere - for_named);
}

}  // namespace

units demand::total() const {
  units sum = anywhere;
  for (const named_units& each : named) sum += each.quantity;
  return sum;
}

shelf_list usable_shelves(const pool_layout& layout, const demand& wanted) {
  shelf_list usable;

  const auto consider = [&](const shelf* from) {
    if (from != nullptr && from->rules->serves(wanted.channel)) usable.push_back(from);
  };
  for (const warehouse_name& name : *wanted.warehouses) consider(layout.find(name));
  if (!wanted.warehouses->empty()) return usable;
  for (const shelf& from : layout.shelves) consider(&from);
  return usable;
}

const shelf* usable_shelf(const pool_layout& layout, const demand& wanted, const warehouse_name& warehouse) {
  const std::vector<warehouse_name>& allowed = *wanted.warehouses;
  const shelf* from = layout.find(warehouse);
  const bool is_usable = from != nullptr && from->rules->serves(wanted.channel) &&
                         (allowed.empty() || std::ranges::find(allowed, warehouse) != allowed.end());
  return is_usable ? from : nullptr;
}

units sellable(const pool_layout& layout, const shelf& from, const pool_units& unsold,
               const std::optional<channel_name>& channel) {
  units sum = 0;
  for_each_source(layout, from, channel,
                  [&](pool_index source) { sum += spare(layout.pools[source], unsold[source], channel); });
  return sum;
}

units obtainable(const pool_layout& layout, const pool_units& unsold, const demand& wanted) {
  return obtainable_from(layout, shelves_for_the_rest(layout, wanted), unsold, wanted);
}

std::optional<portions> allocate(const pool_layout& layout, pool_units& unsold, const demand& wanted) {
  const shelf_list usable = shelves_for_the_rest(layout, wanted);
  if (obtainable_from(layout, usable, unsold, wanted) < wanted.total()) return std::nullopt;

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

  for (const named_units& each : wanted.named) draw(*layout.find(each.warehouse), each.quantity);
  const auto alone = std::ranges::find_if(usable, [&](const shelf* from) {
    return sellable(layout, *from, unsold, wanted.channel) >= wanted.anywhere;
  });
  auto from = alone == usable.end() ? usable.begin() : alone;
  for (units missing = wanted.anywhere; missing > 0; ++from) missing = draw(**from, missing);
  return taken;
}

bool covers(const pool_layout& layout, const pool_units& unsold, const portions& parts,
            const demand& wanted) {
  return std::ranges::all_of(parts, [&](const portion& part) {
    if (part.pool >= unsold.size()) return false;
    const pool& from = layout.pools[part.pool];
    return part.quantity <= spare(from, unsold[part.pool], wanted.channel) &&
           layout.shelves[layout.by_name[from.warehouse]].rules->serves(wanted.channel);
  });
}

}  // namespace holdfast
