#include "holdfast/domain/books.hpp"

#include <algorithm>

#include "holdfast/domain/ensure.hpp"
#include "holdfast/domain/overloaded.hpp"

namespace holdfast {

open_sku::open_sku(sku_stock stock, const warehouse_priorities& priorities, instant now)
    : stock_(std::move(stock)), first_epoch_(stock_.epoch) {
  for (warehouse_stock& local : stock_.warehouses) {
    changed_.push_back(end_quotas(local, now));
    if (changed_.back()) raise_epoch();
  }
  layout_ = layout_of(stock_, priorities);
  unsold_ = unsold_of(stock_);
}

void open_sku::take(portion part, account held_in) {
  const pool& from = layout_.pools[part.pool];
  warehouse_stock& local = stock_.warehouses[from.warehouse];
  local.level.move(account::free, held_in, part.quantity);
  if (from.channel) local.quotas[from.quota].unsold -= part.quantity;
  unsold_[part.pool] -= part.quantity;
  changed_[from.warehouse] = true;
  ensure(unsold_[part.pool] >= 0 && local.level.free() >= local.safety_setting, "no unit is sold twice");
}

warehouse_stock& open_sku::change(const warehouse_name& warehouse) {
  auto& all = stock_.warehouses;
  auto found = std::ranges::lower_bound(all, warehouse, {}, &warehouse_stock::warehouse);
  const auto index = found - all.begin();
  if (found == all.end() || found->warehouse != warehouse) {
    found = all.insert(found, {.warehouse = warehouse});
    changed_.insert(changed_.begin() + index, true);
    raise_epoch();
  }
  changed_[index] = true;
  return *found;
}

portions open_sku::freed() const {
  portions parts;
  const pool_units current = unsold_of(stock_);
  for (pool_index index = 0; index < current.size(); ++index) {
    ensure(current[index] >= unsold_[index], "units leave a pool only by a grant or with a new epoch");
    if (current[index] > unsold_[index]) parts.push_back({index, current[index] - unsold_[index]});
  }
  return parts;
}

std::vector<sku_name> skus_needed(std::span<const slip> slips) {
  std::vector<sku_name> skus;
  const auto need = [&](const sku_name& sku) {
    // Most of a flash sale's batch names one SKU.
    if (skus.empty() || skus.back() != sku) skus.push_back(sku);
  };
  for (const slip& each : slips) {
    std::visit(overloaded{[&](const posting::take& take) {
                            for (const claim& part : take.claims) need(part.sku);
                          },
                          [&](const posting::step& /*step*/) {
                            for (const auto& line : std::get<reservation>(each.subject).lines) need(line.sku);
                          },
                          [&](const auto& other) {
                            if constexpr (requires { other.sku; }) need(other.sku);
                          }},
               each.action);
  }
  std::ranges::sort(skus);
  skus.erase(std::unique(skus.begin(), skus.end()), skus.end());
  return skus;
}

void open_allowances(books& open, std::span<const slip> slips) {
  for (const slip& each : slips) {
    if (const auto* take = std::get_if<posting::take>(&each.action);
        take != nullptr && take->draft.customer) {
      for (const claim& part : take->claims) {
        const auto found = open.skus.find(part.sku);
        if (found == open.skus.end()) continue;
        for (const sale& rules : found->second.stock().sales) {
          if (rules.governs(take->draft.channel)) open.allowances[{rules.serial, *take->draft.customer}];
        }
      }
    } else if (const auto* step = std::get_if<posting::step>(&each.action);
               step != nullptr && !has_units(step->to)) {
      const auto& hold = std::get<reservation>(each.subject);
      for (const reservation_line& line : hold.lines) {
        for (const sale_serial serial : line.sales) open.allowances[{serial, hold.customer.value()}];
      }
    }
  }
}

}  // namespace holdfast
