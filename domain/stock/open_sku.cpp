#include "holdfast/domain/stock/open_sku.hpp"

#include <algorithm>

#include "holdfast/base/ensure.hpp"

namespace holdfast {

open_sku::open_sku(sku_stock& stock, sku_queues_ptr& queues, const opening& commit)
    : stock_(&stock),
      queues_(&queues),
      priorities_(&commit.priorities),
      warehouses_(&commit.warehouses),
      first_epoch_(stock.epoch),
      fresh_epoch_(commit.fresh),
      is_new_(stock.warehouses.empty()),
      first_waiting_(stock.waiting),
      dealt_(on_sale_of(stock)) {
  notes_.reserve(stock.warehouses.size());
  for (warehouse_stock& local : stock.warehouses) {
    notes_.push_back({extent::nothing, local.is_low(), local.spare() > 0, local.shortfall(), local.queued});
    first_available_ += local.available();
    if (!end_quotas(local, commit.now)) continue;
    mark(notes_.size() - 1, extent::settings);
    raise_epoch();
  }
}

const pool_layout& open_sku::layout() {
  if (!std::exchange(is_layout_current_, true)) layout_ = layout_of(*stock_, *priorities_);
  return layout_;
}

pool_units& open_sku::unsold() {
  if (std::exchange(is_unsold_current_, true)) return unsold_;
  unsold_ = unsold_of(*stock_);
  if (*queues_) make_offers();
  return unsold_;
}

void open_sku::hold(portion part, account held_in) {
  const pool& from = layout().pools[part.pool];
  warehouse_stock& local = stock_->warehouses[from.warehouse];
  local.level.move(account::free, held_in, part.quantity);
  if (from.channel) local.quotas[from.quota].unsold -= part.quantity;
  mark(from.warehouse, extent::levels);
  ensure(local.spare() >= local.safety_setting, "no unit is sold twice");
}

void open_sku::spend_grant(const portions& parts) {
  if (is_unsold_current_) subtract(unsold_, parts);
  if (!is_epoch_raised()) subtract(dealt_, parts);
}

warehouse_stock& open_sku::move_held(const warehouse_name& warehouse, account source, account target,
                                     units quantity) {
  warehouse_stock& local = *stock_->find(warehouse);
  local.level.move(source, target, quantity);
  mark(&local - stock_->warehouses.data(), extent::levels);
  return local;
}

void open_sku::mark(std::size_t warehouse, extent how_much) {
  notes_[warehouse].changed = std::max(notes_[warehouse].changed, how_much);
  is_changed_ = true;
}

std::size_t open_sku::touch(const warehouse_name& warehouse) {
  auto& all = stock_->warehouses;
  const auto found = std::ranges::lower_bound(all, warehouse, {}, &warehouse_stock::warehouse);
  const auto index = found - all.begin();
  if (found == all.end() || found->warehouse != warehouse) {
    all.insert(found, {.warehouse = warehouse, .rules = warehouses_->rules_of(warehouse)});
    notes_.insert(notes_.begin() + index, {extent::created});
    is_layout_current_ = false;
    raise_epoch();
  }
  mark(index, extent::levels);
  is_unsold_current_ = false;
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
  if (local != changed) {
    mark(index, extent::settings);
    is_layout_current_ = false;
  }
  return local = std::move(changed);
}

void open_sku::pin_buckets(int count) {
  stock_->pinned_buckets = count;
  is_changed_ = is_pin_changed_ = true;
}

void open_sku::set_components(std::vector<component> components) {
  stock_->components = std::move(components);
  is_changed_ = true;
}

void open_sku::conclude(std::vector<signal_row>& signals, commit_effects& effects,
                        warehouse_book& warehouses) {
  if (*queues_) serve_queues();
  if (!is_changed_) return;
  for (std::size_t at = 0; at < notes_.size(); ++at) {
    if (notes_[at].changed != extent::nothing)
      ensure(stock_->warehouses[at].is_sound(), "no account or quota is overdrawn");
  }
  find_signals(signals);
  find_effects(effects, warehouses);
  if (!*queues_) return;
  std::ranges::move(std::exchange((*queues_)->log, {}), std::back_inserter(effects.places));
  if ((*queues_)->size() == 0 && !(*queues_)->is_partial) queues_->reset();
}

portions open_sku::news_for_buckets() const {
  portions parts;
  const pool_units current = on_sale_of(*stock_);
  ensure(current.size() == dealt_.size(), "the pools change only with the epoch");
  for (pool_index index = 0; index < current.size(); ++index) {
    if (current[index] != dealt_[index]) parts.push_back({index, current[index] - dealt_[index]});
  }
  return parts;
}

void open_sku::find_signals(std::vector<signal_row>& found) const {
  units available = 0;
  units shortfall = 0;
  for (auto before = notes_.begin(); const warehouse_stock& local : stock_->warehouses) {
    const auto tell = [&](cause why) {
      found.push_back({why, {stock_->sku, local.warehouse, local.available(), local.shortfall()}});
    };
    available += local.available();
    shortfall += local.shortfall();
    if (local.shortfall() != before->shortfall)
      tell(local.shortfall() > 0 ? cause::shortfall : cause::shortfall_cleared);
    if (local.is_low() != before->was_low) tell(local.is_low() ? cause::low : cause::low_cleared);
    ++before;
  }
  if (is_new_ || (available == 0) == (first_available_ == 0)) return;
  found.push_back(
      {available == 0 ? cause::sold_out : cause::back_in_stock, {stock_->sku, {}, available, shortfall}});
}

void open_sku::find_effects(commit_effects& found, warehouse_book& warehouses) const {
  for (std::size_t at = 0; at < notes_.size(); ++at) {
    const stock_note& before = notes_[at];
    if (before.changed == extent::nothing) continue;
    const warehouse_stock& local = stock_->warehouses[at];
    const bool is_new = before.changed == extent::created;
    if (const int gain = (local.spare() > 0 ? 1 : 0) - (before.had_spare ? 1 : 0); gain != 0 || is_new) {
      const std::int64_t skus = warehouses.skus_in_stock(local.warehouse) + gain;
      warehouses.set_skus_in_stock(local.warehouse, skus);
      if (!found.tallies.empty() && found.tallies.back().warehouse == local.warehouse)
        found.tallies.pop_back();
      found.tallies.push_back({local.warehouse, skus});
    }
    // Any change to the levels may have changed the units in the quotas.
    if (before.changed == extent::levels && local.quotas.empty() && local.queued == before.queued) continue;
    found.stocks.push_back({stock_->sku, local.warehouse, is_new, local.safety_setting, local.priority,
                            local.counted_at, local.quotas, local.low_at, local.queued, local.deliveries});
  }
  if (is_pin_changed_) found.pins.push_back({stock_->sku, stock_->pinned_buckets});
  if (stock_->waiting != first_waiting_) found.waits.push_back({stock_->sku, stock_->waiting});
}

}  // namespace holdfast
