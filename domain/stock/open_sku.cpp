#include "holdfast/domain/stock/open_sku.hpp"

#include "holdfast/base/ensure.hpp"

namespace holdfast {

open_sku::open_sku(sku_stock& stock, const warehouse_priorities& priorities, instant now,
                   holdfast::epoch fresh)
    : stock_(&stock),
      first_epoch_(stock.epoch),
      fresh_epoch_(fresh),
      is_new_(stock.warehouses.empty()),
      changed_(stock.warehouses.size(), extent::nothing) {
  for (std::size_t at = 0; warehouse_stock & local : stock.warehouses) {
    if (end_quotas(local, now)) {
      mark(at, extent::settings);
      raise_epoch();
    }
    first_available_ += local.available();
    if (local.shortfall() > 0) first_shortfalls_.emplace(local.warehouse, local.shortfall());
    ++at;
  }
  layout_ = layout_of(*stock_, priorities);
  unsold_ = unsold_of(*stock_);
}

void open_sku::take(portion part, account held_in) {
  const pool& from = layout_.pools[part.pool];
  warehouse_stock& local = stock_->warehouses[from.warehouse];
  local.level.move(account::free, held_in, part.quantity);
  if (from.channel) local.quotas[from.quota].unsold -= part.quantity;
  unsold_[part.pool] -= part.quantity;
  mark(from.warehouse, extent::levels);
  ensure(unsold_[part.pool] >= 0 && local.level.free() >= local.safety_setting, "no unit is sold twice");
}

void open_sku::mark(std::size_t warehouse, extent how_much) {
  changed_[warehouse] = std::max(changed_[warehouse], how_much);
  is_changed_ = true;
}

std::size_t open_sku::touch(const warehouse_name& warehouse) {
  auto& all = stock_->warehouses;
  const auto found = std::ranges::lower_bound(all, warehouse, {}, &warehouse_stock::warehouse);
  const auto index = found - all.begin();
  if (found == all.end() || found->warehouse != warehouse) {
    all.insert(found, {.warehouse = warehouse});
    changed_.insert(changed_.begin() + index, extent::created);
    raise_epoch();
  }
  mark(index, extent::levels);
  return index;
}

warehouse_stock& open_sku::change(const warehouse_name& warehouse) {
  const std::size_t index = touch(warehouse);
  return stock_->warehouses[index];
}

warehouse_stock& open_sku::replace(warehouse_stock changed) {
  const std::size_t index = touch(changed.warehouse);
  warehouse_stock& local = stock_->warehouses[index];
  local.level = changed.level;
  if (local != changed) mark(index, extent::settings);
  return local = std::move(changed);
}

void open_sku::pin_buckets(int count) {
  stock_->pinned_buckets = count;
  is_changed_ = is_pin_changed_ = true;
}

portions open_sku::freed() const {
  portions parts;
  const pool_units current = unsold_of(*stock_);
  for (pool_index index = 0; index < current.size(); ++index) {
    ensure(current[index] >= unsold_[index], "units leave a pool only by a grant or with a new epoch");
    if (current[index] > unsold_[index]) parts.push_back({index, current[index] - unsold_[index]});
  }
  return parts;
}

void open_sku::find_signals(std::vector<signal_row>& found) const {
  units available = 0;
  units shortfall = 0;
  for (const warehouse_stock& local : stock_->warehouses) {
    available += local.available();
    shortfall += local.shortfall();
    const auto before = first_shortfalls_.find(local.warehouse);
    if (local.shortfall() == (before != first_shortfalls_.end() ? before->second : 0)) continue;
    found.push_back({local.shortfall() > 0 ? cause::shortfall : cause::shortfall_cleared,
                     {stock_->sku, local.warehouse, local.available(), local.shortfall()}});
  }
  if (is_new_ || (available == 0) == (first_available_ == 0)) return;
  found.push_back(
      {available == 0 ? cause::sold_out : cause::back_in_stock, {stock_->sku, {}, available, shortfall}});
}

void open_sku::find_effects(commit_effects& found) const {
  for (std::size_t at = 0; at < changed_.size(); ++at) {
    const warehouse_stock& local = stock_->warehouses[at];
    // Any change to the levels may have changed the units in the quotas.
    if (changed_[at] < (local.quotas.empty() ? extent::settings : extent::levels)) continue;
    found.stocks.push_back({stock_->sku, local.warehouse, changed_[at] == extent::created,
                            local.safety_setting, local.priority, local.counted_at, local.quotas});
  }
  if (is_pin_changed_) found.pins.push_back({stock_->sku, stock_->pinned_buckets});
}

void open_sku::check_invariants() const {
  for (std::size_t at = 0; at < changed_.size(); ++at) {
    if (changed_[at] != extent::nothing)
      ensure(stock_->warehouses[at].is_sound(), "no account or quota is overdrawn");
  }
}

}  // namespace holdfast
