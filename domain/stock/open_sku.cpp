#include "holdfast/domain/stock/open_sku.hpp"

#include "holdfast/base/ensure.hpp"

namespace holdfast {

open_sku::open_sku(std::unique_ptr<sku_stock> stock, const warehouse_priorities& priorities, instant now)
    : stock_(std::move(stock)), first_epoch_(stock_->epoch) {
  for (warehouse_stock& local : stock_->warehouses) {
    const bool has_quota_ended = end_quotas(local, now);
    changed_.push_back(has_quota_ended ? extent::anything : extent::nothing);
    if (has_quota_ended) raise_epoch();
    first_available_ += local.available();
    if (local.shortfall() > 0) first_shortfalls_.emplace(local.warehouse, local.shortfall());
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
  changed_[from.warehouse] = std::max(changed_[from.warehouse], extent::held_units);
  ensure(unsold_[part.pool] >= 0 && local.level.free() >= local.safety_setting, "no unit is sold twice");
}

warehouse_stock& open_sku::change(const warehouse_name& warehouse, extent how_much) {
  auto& all = stock_->warehouses;
  auto found = std::ranges::lower_bound(all, warehouse, {}, &warehouse_stock::warehouse);
  const auto index = found - all.begin();
  if (found == all.end() || found->warehouse != warehouse) {
    found = all.insert(found, {.warehouse = warehouse});
    changed_.insert(changed_.begin() + index, extent::anything);
    raise_epoch();
  }
  changed_[index] = std::max(changed_[index], how_much);
  return *found;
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
  const bool is_new = first_epoch_ == epoch::none;
  if (is_new || (available == 0) == (first_available_ == 0)) return;
  found.push_back(
      {available == 0 ? cause::sold_out : cause::back_in_stock, {stock_->sku, {}, available, shortfall}});
}

}  // namespace holdfast
