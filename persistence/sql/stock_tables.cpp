#include "holdfast/persistence/sql/stock_tables.hpp"

#include <algorithm>
#include <deque>

#include "holdfast/persistence/journal/effects_codec.hpp"
#include "holdfast/persistence/sql/definition_tables.hpp"

namespace holdfast::sql {
namespace {

struct stored_sku {
  sku_stock stock;
  /// What its row in `skus` says.
  std::size_t stocks_expected = 0;
  bool has_stray_quota = false;
};

// Each row that is asked for has the place of its SKU as its first column.

void read_quotas(connection& db, const table& wanted, std::vector<stored_sku>& skus) {
  cursor rows = db.query_for(
      "SELECT column1, warehouse, channel, unsold, keep, borrow, until "
      "FROM (?*) AS wanted CROSS JOIN quotas WHERE sku = column2",
      wanted);
  while (rows.next()) {
    stored_sku& sku = skus.at(rows.read<std::size_t>());
    warehouse_stock* local = sku.stock.find(rows.read<warehouse_name>());
    if (local == nullptr) {
      sku.has_stray_quota = true;
      continue;
    }
    quota each;
    rows.read(each.channel, each.unsold, each.keep, each.borrow, each.until);
    local->quotas.insert(std::ranges::lower_bound(local->quotas, each.channel, {}, &quota::channel), each);
  }
}

void read_levels(connection& db, const table& wanted, std::vector<stored_sku>& skus) {
  cursor rows = db.query_for(
      "SELECT column1, skus.stocks, buckets, waiting, EXISTS (SELECT 1 FROM quotas WHERE quotas.sku = "
      "column2), "
      "       warehouse, on_hand, cart, ordered, paid, moved_at, safety_setting, priority, counted_at, "
      "low_at, queued, deliveries "
      "FROM (?*) AS wanted LEFT JOIN skus ON skus.sku = column2 LEFT JOIN stocks ON stocks.sku = column2",
      wanted);
  table with_quotas;
  while (rows.next()) {
    const auto place = rows.read<std::size_t>();
    stored_sku& sku = skus.at(place);
    rows.read(sku.stocks_expected, sku.stock.pinned_buckets, sku.stock.waiting);
    if (rows.read<bool>() && sku.stock.warehouses.empty()) with_quotas.add_row(place, sku.stock.sku);
    auto warehouse = rows.read<std::optional<warehouse_name>>();
    if (!warehouse) continue;
    warehouse_stock& local = sku.stock.warehouses.emplace_back(warehouse_stock{std::move(*warehouse)});
    levels& level = local.level;
    rows.read(level.on_hand, level.cart, level.ordered, level.paid, local.moved_at, local.safety_setting,
              local.priority, local.counted_at, local.low_at, local.queued);
    decode_list(rows.read<std::string_view>(), local.deliveries);
  }
  for (stored_sku& sku : skus) std::ranges::sort(sku.stock.warehouses, {}, &warehouse_stock::warehouse);
  read_quotas(db, with_quotas, skus);
}

/// The rows that one checkpoint writes, apart from the levels.
class stock_rows {
public:
  void add(const sku_name& sku, const journal_fold::sku_change& changed) {
    std::int64_t created = 0;
    for (const auto& [warehouse, stock] : changed.stocks) {
      add(sku, warehouse, stock);
      created += stock.settings && stock.settings->is_new ? 1 : 0;
    }
    if (created > 0) grown_skus_.add_row(sku, created, 0, 0);
    if (changed.waiting) waits_.add_row(sku, *changed.waiting);
    if (changed.pinned_buckets) pins_.add_row(sku, *changed.pinned_buckets);
  }

  void write(connection& db) const {
    db.run_for("INSERT INTO skus ?* ON CONFLICT (sku) DO UPDATE SET stocks = skus.stocks + excluded.stocks",
               grown_skus_);
    db.run_for("UPDATE skus SET buckets = column2 FROM (?*) AS pins WHERE sku = column1", pins_);
    db.run_for("UPDATE skus SET waiting = column2 FROM (?*) AS waits WHERE sku = column1", waits_);
    db.run_for("INSERT INTO stocks ?* ON CONFLICT DO NOTHING", created_);
    db.run_for(
        "UPDATE stocks SET safety_setting = column3, priority = column4, counted_at = column5, low_at = "
        "column6, queued = column7, deliveries = column8 "
        "FROM (?*) AS settings WHERE sku = column1 AND warehouse = column2",
        settings_);
    db.run_for("DELETE FROM quotas WHERE (sku, warehouse) IN (SELECT column1, column2 FROM (?*) AS replaced)",
               settings_);
    db.run_for("INSERT INTO quotas ?* ON CONFLICT DO NOTHING", quotas_);
    db.run_for("INSERT INTO shortfalls ?* ON CONFLICT DO NOTHING", short_);
    db.run_for(
        "DELETE FROM shortfalls WHERE (sku, warehouse) IN (SELECT column1, column2 FROM (?*) AS ended)",
        no_longer_short_);
  }

private:
  void add(const sku_name& sku, const warehouse_name& warehouse, const journal_fold::stock_change& stock) {
    const stock_settings* set = stock.settings.get();
    if (set != nullptr && set->is_new) {
      created_.add_row(sku, warehouse, 0, 0, 0, 0, instant{}, set->safety_setting, set->priority,
                       set->counted_at, set->low_at, set->queued,
                       texts_.emplace_back(encode_list(set->deliveries)));
    } else if (set != nullptr) {
      settings_.add_row(sku, warehouse, set->safety_setting, set->priority, set->counted_at, set->low_at,
                        set->queued, texts_.emplace_back(encode_list(set->deliveries)));
    }
    if (stock.is_short) (*stock.is_short ? short_ : no_longer_short_).add_row(sku, warehouse);
    if (set == nullptr) return;
    for (const quota& each : set->quotas)
      quotas_.add_row(sku, warehouse, each.channel, each.unsold, each.keep, each.borrow, each.until);
  }

  table grown_skus_;
  table pins_;
  table waits_;
  table created_;
  table settings_;
  table quotas_;
  table short_;
  table no_longer_short_;
  /// What the rows point at.
  std::deque<std::optional<std::string>> texts_;
};

}  // namespace

stock_reading read_skus(connection& db, std::span<const sku_name> skus, const journal_fold& tail) {
  std::vector<stored_sku> stored;
  stored.reserve(skus.size());
  table wanted;
  for (const sku_name& sku : skus) {
    wanted.add_row(stored.size(), sku);
    stored.push_back({{.sku = sku}});
  }
  read_levels(db, wanted, stored);

  stock_reading reading;
  std::vector<sku_name> unstocked;
  for (stored_sku& each : stored) {
    const bool is_whole = each.stock.warehouses.size() == each.stocks_expected && !each.has_stray_quota &&
                          tail.apply_to(each.stock) &&
                          std::ranges::all_of(each.stock.warehouses, &warehouse_stock::is_sound);
    if (!is_whole) {
      reading.damaged.push_back(std::move(each.stock.sku));
    } else if (each.stock.warehouses.empty()) {
      unstocked.push_back(std::move(each.stock.sku));
    } else {
      reading.found.push_back(std::move(each.stock));
    }
  }
  if (!unstocked.empty()) reading.kits = read_kits(db, unstocked, tail);
  return reading;
}

void write_stocks(connection& db, sku_changes changes) {
  stock_rows rows;
  for (const auto* sku : changes) rows.add(sku->first, sku->second);
  rows.write(db);
}

table rows_of_levels(sku_changes changes) {
  table rows;
  for (const auto* sku : changes) {
    for (const auto& [warehouse, stock] : sku->second.stocks) {
      const levels& moved = stock.moved;
      if (moved == levels{} && stock.moved_at == instant{}) continue;
      rows.add_row(sku->first, warehouse, moved.on_hand, moved.cart, moved.ordered, moved.paid,
                   stock.moved_at);
    }
  }
  return rows;
}

void add_to_levels(connection& db, const table& rows) {
  db.run_for(
      "UPDATE stocks SET on_hand = on_hand + column3, cart = cart + column4, ordered = ordered + column5, "
      "  paid = paid + column6, moved_at = CASE WHEN moved_at > column7 THEN moved_at ELSE column7 END "
      "FROM (?*) AS moved WHERE sku = column1 AND warehouse = column2",
      rows);
}

}  // namespace holdfast::sql
