#include "holdfast/persistence/journal/journal_fold.hpp"

#include <algorithm>

#include "holdfast/persistence/journal/record_codec.hpp"
#include "holdfast/persistence/storage_error.hpp"

namespace holdfast {

void journal_fold::add(const journal_page& page) {
  if (page.first() > last + 1)
    throw storage_error{fmt::format("the journal lacks its entries {} to {}", last + 1, page.first() - 1)};
  for (const journal_entry& entry : page.entries()) {
    if (entry.at <= last) continue;
    if (entry.quantity != 0) {
      if (stored.has_movement(entry.at, entry.sku)) continue;
      stock_change& stock = skus[entry.sku].stocks[entry.warehouse];
      stock.moved.move(entry.source, entry.target, entry.quantity);
      if (physical_gain(entry) != 0)
        stock.moved_at = std::max(stock.moved_at, entry.happened_at.value_or(entry.time));
    } else if (entry.why == cause::shortfall || entry.why == cause::shortfall_cleared) {
      const stock_signal signal = decode_signal(entry.sku, entry.record);
      skus[signal.sku].stocks[signal.warehouse.value_or("")].is_short = signal.shortfall > 0;
      short_skus.insert(signal.sku);
    }
  }
  add(page.effects());
  last = page.last();
}

void journal_fold::add(commit_effects effects) {
  for (stock_settings& changed : effects.stocks) {
    for (const quota& each : changed.quotas) {
      if (each.until) quota_ends.emplace(*each.until, changed.sku);
    }
    if (changed.is_new) grown_skus.insert(changed.sku);
    std::unique_ptr<stock_settings>& known = skus[changed.sku].stocks[changed.warehouse].settings;
    if (!known) ++settings_rows_;
    changed.is_new = changed.is_new || (known && known->is_new);
    known = std::make_unique<stock_settings>(std::move(changed));
  }
  for (const bucket_pin& pin : effects.pins) skus[pin.sku].pinned_buckets = pin.buckets;
  for (allowance_use& use : effects.allowances) allowances[{use.sale, std::move(use.customer)}] = use.taken;
  for (const wait_total& total : effects.waits) skus[total.sku].waiting = total.waiting;
  for (const warehouse_tally& tally : effects.tallies) tallies[tally.warehouse] = tally.skus_in_stock;
  listed_rows_ += effects.places.size();
  for (queue_place& place : effects.places) {
    std::map<queue_ticket, queue_place>& of_sku = places[place.sku];
    const queue_ticket ticket = place.ticket;
    of_sku.insert_or_assign(of_sku.end(), ticket, std::move(place));
  }
  for (auto& [name, rules] : effects.sales) {
    if (rules) last_sale = std::max(last_sale, rules->serial);
    sales[name] = std::move(rules);
  }
  for (auto& [name, rules] : effects.warehouses) warehouses[name] = std::move(rules);
  for (auto& [name, components] : effects.kits) {
    listed_rows_ += 2 * components.size();
    kits[name] = std::move(components);
  }
}

std::size_t journal_fold::row_count() const {
  // Settings go into a row that is there. A new SKU costs two rows, each of which may split a page.
  return settings_rows_ + 2 * grown_skus.size() + short_skus.size() + allowances.size() + listed_rows_;
}

levels journal_fold::moved_in(const sku_name& sku, const warehouse_name& warehouse) const {
  const auto changed = skus.find(sku);
  if (changed == skus.end()) return {};
  const auto stock = changed->second.stocks.find(warehouse);
  return stock != changed->second.stocks.end() ? stock->second.moved : levels{};
}

bool journal_fold::apply_to(sku_stock& stock) const {
  const auto found = skus.find(stock.sku);
  if (found == skus.end()) return true;
  stock.pinned_buckets = found->second.pinned_buckets.value_or(stock.pinned_buckets);
  stock.waiting = found->second.waiting.value_or(stock.waiting);
  for (const auto& [warehouse, change] : found->second.stocks) {
    auto local = std::ranges::lower_bound(stock.warehouses, warehouse, {}, &warehouse_stock::warehouse);
    if (local == stock.warehouses.end() || local->warehouse != warehouse) {
      if (!change.settings || !change.settings->is_new) return false;
      local = stock.warehouses.insert(local, {.warehouse = warehouse});
    }
    local->level += change.moved;
    local->moved_at = std::max(local->moved_at, change.moved_at);
    if (!change.settings) continue;
    local->safety_setting = change.settings->safety_setting;
    local->priority = change.settings->priority;
    local->counted_at = change.settings->counted_at;
    local->quotas = change.settings->quotas;
    local->low_at = change.settings->low_at;
    local->queued = change.settings->queued;
    local->deliveries = change.settings->deliveries;
  }
  return true;
}

void journal_fold::apply_to(definition_books& books) const {
  for (const auto& [name, rules] : sales) rules ? books.sales.set(*rules) : books.sales.remove(name);
  for (const auto& [name, rules] : warehouses)
    rules ? books.warehouses.set(*rules) : books.warehouses.remove(name);
  for (const auto& [name, count] : tallies) books.warehouses.set_skus_in_stock(name, count);
}

}  // namespace holdfast
