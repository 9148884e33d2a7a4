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
    first_available_ += local.available();
    if (local.shortfall() > 0) first_shortfalls_.emplace(local.warehouse, local.shortfall());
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

void open_sku::find_signals(std::vector<signal_row>& found) const {
  units available = 0;
  units shortfall = 0;
  for (const warehouse_stock& local : stock_.warehouses) {
    available += local.available();
    shortfall += local.shortfall();
    const auto before = first_shortfalls_.find(local.warehouse);
    if (local.shortfall() == (before != first_shortfalls_.end() ? before->second : 0)) continue;
    found.push_back({local.shortfall() > 0 ? motive::shortfall : motive::shortfall_cleared,
                     {stock_.sku, local.warehouse, local.available(), local.shortfall()}});
  }
  const bool is_new = first_epoch_ == epoch::none;
  if (is_new || (available == 0) == (first_available_ == 0)) return;
  found.push_back(
      {available == 0 ? motive::sold_out : motive::back_in_stock, {stock_.sku, {}, available, shortfall}});
}

void books::note(const slip& each, motive why, const sku_name& sku, const warehouse_name& warehouse,
                 account source, account target, units quantity) {
  if (quantity == 0) return;
  const bool is_first = journal.empty() || journal.back().origin != &each;
  journal.push_back({&each, is_first, quantity, texts.emplace_back(sku.text()),
                     texts.emplace_back(warehouse.text()), source, target, why});
}

void books::note_unless_moved(const slip& each, motive why, const sku_name& sku) {
  if (!journal.empty() && journal.back().origin == &each) return;
  journal.push_back(
      {.origin = &each, .stores_subject = true, .sku = texts.emplace_back(sku.text()), .why = why});
}

std::optional<problem> books::check_room(const sku_name& sku, const warehouse_name& warehouse) {
  const auto found = skus.find(sku);
  return found != skus.end() ? found->second.stock().check_room(warehouse) : std::nullopt;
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
                          [&](const posting::count& count) { need(count.call.sku); },
                          [&](const auto& other) {
                            if constexpr (requires { other.sku; }) need(other.sku);
                          }},
               each.action);
    const auto* hold = std::get_if<reservation>(&each.subject);
    if (hold == nullptr || std::holds_alternative<posting::confirm>(each.action)) continue;
    for (const reservation_line& line : hold->lines) need(line.sku);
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
    }
    const auto* hold = std::get_if<reservation>(&each.subject);
    if (hold == nullptr || std::holds_alternative<posting::confirm>(each.action)) continue;
    for (const sale_charge& charge : hold->charges) open.allowances[{charge.serial, hold->customer.value()}];
  }
}

}  // namespace holdfast
