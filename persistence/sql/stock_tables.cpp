#include "holdfast/persistence/sql/stock_tables.hpp"

#include <algorithm>

#include "holdfast/persistence/sql/sale_tables.hpp"

namespace holdfast::sql {
namespace {

// Each row that is asked for has the place of its SKU in `stocks` as its first column.

void read_quotas(connection& db, const table& wanted, std::vector<sku_stock>& stocks) {
  cursor rows = db.query_for(
      "SELECT column1, warehouse, channel, unsold, keep, borrow, until "
      "FROM (?*) AS wanted CROSS JOIN quotas WHERE sku = column2",
      wanted);
  while (rows.next()) {
    sku_stock& stock = stocks.at(rows.read<std::size_t>());
    warehouse_stock* local = stock.find(rows.read<warehouse_name>());
    if (local == nullptr)
      throw storage_error{fmt::format("a quota of '{}' has lost its stock level", stock.sku)};
    quota each;
    rows.read(each.channel, each.unsold, each.keep, each.borrow, each.until);
    local->quotas.insert(std::ranges::lower_bound(local->quotas, each.channel, {}, &quota::channel), each);
  }
}

void read_levels(connection& db, const table& wanted, std::vector<sku_stock>& stocks) {
  cursor rows = db.query_for(
      "SELECT column1, epoch, buckets, EXISTS (SELECT 1 FROM sales WHERE sales.sku = column2), "
      "       warehouse, stocks.stock, on_hand, cart, ordered, paid, safety_setting, priority, counted_at, "
      "       shared IS NOT NULL "
      "FROM (?*) AS wanted CROSS JOIN skus CROSS JOIN stocks CROSS JOIN held "
      "WHERE skus.sku = column2 AND stocks.sku = column2 AND held.stock = stocks.stock",
      wanted);
  table with_quotas;
  table with_sales;
  for (std::vector<bool> has_quotas(stocks.size()); rows.next();) {
    const auto place = rows.read<std::size_t>();
    sku_stock& stock = stocks.at(place);
    rows.read(stock.epoch, stock.pinned_buckets);
    if (rows.read<bool>() && stock.warehouses.empty()) with_sales.add_row(place, stock.sku);
    warehouse_stock& local = stock.warehouses.emplace_back();
    levels& level = local.level;
    rows.read(local.warehouse, local.number, level.on_hand, level.cart, level.ordered, level.paid,
              local.safety_setting, local.priority, local.counted_at);
    if (rows.read<bool>() && !has_quotas[place]) {
      has_quotas[place] = true;
      with_quotas.add_row(place, stock.sku);
    }
  }
  for (sku_stock& stock : stocks) std::ranges::sort(stock.warehouses, {}, &warehouse_stock::warehouse);
  read_quotas(db, with_quotas, stocks);
  read_sales_of(db, with_sales, stocks);
}

void number_new_stocks(connection& db, std::span<open_sku> skus) {
  std::optional<std::int64_t> last;
  for (open_sku& sku : skus) {
    // A new warehouse raises the epoch.
    if (!sku.is_epoch_raised()) continue;
    for (const warehouse_stock& local : sku.stock().warehouses) {
      if (local.number != 0) continue;
      if (!last) last = db.value<std::int64_t>("SELECT max(stock) FROM held").value_or(0);
      sku.change(local.warehouse).number = ++*last;
    }
  }
}

struct held_row {
  std::int64_t stock = 0;
  levels level;
  std::optional<units> shared;
};

void write_held(connection& db, std::vector<held_row> changed) {
  // In the table's order, each page is visited once.
  std::ranges::sort(changed, {}, &held_row::stock);
  table rows;
  for (const held_row& row : changed)
    rows.add_row(row.stock, row.level.cart, row.level.ordered, row.level.paid, row.shared);
  db.run_for(
      "INSERT INTO held ?* ON CONFLICT (stock) DO UPDATE SET cart = excluded.cart, "
      "  ordered = excluded.ordered, paid = excluded.paid, shared = excluded.shared",
      rows);
}

}  // namespace

std::vector<sku_stock> read_skus(connection& db, std::span<const sku_name> skus) {
  std::vector<sku_stock> stocks;
  stocks.reserve(skus.size());
  table wanted;
  for (const sku_name& sku : skus) {
    wanted.add_row(stocks.size(), sku);
    stocks.push_back({.sku = sku});
  }
  read_levels(db, wanted, stocks);
  std::erase_if(stocks, [](const sku_stock& stock) { return stock.warehouses.empty(); });
  return stocks;
}

std::vector<sku_name> read_sku_names(connection& db, const sku_name& after, std::size_t limit) {
  std::vector<sku_name> skus;
  cursor rows = db.query("SELECT sku FROM skus WHERE sku > ? ORDER BY sku LIMIT ?", after, limit);
  while (rows.next()) skus.push_back(rows.read<sku_name>());
  return skus;
}

void write_skus(connection& db, std::span<open_sku> skus) {
  number_new_stocks(db, skus);
  table epochs;
  table stocks;
  table replaced;
  table quotas;
  std::vector<held_row> held;
  held.reserve(skus.size());
  for (const open_sku& sku : skus) {
    const sku_stock& stock = sku.stock();
    if (sku.is_epoch_raised()) epochs.add_row(stock.sku, stock.epoch, stock.pinned_buckets);
    for (std::size_t index = 0; index < stock.warehouses.size(); ++index) {
      if (sku.changed(index) == open_sku::extent::nothing) continue;
      const warehouse_stock& local = stock.warehouses[index];
      held.push_back(
          {local.number, local.level, local.quotas.empty() ? std::nullopt : std::optional{local.shared()}});
      if (sku.changed(index) == open_sku::extent::anything) {
        stocks.add_row(stock.sku, local.warehouse, local.number, local.level.on_hand, local.safety_setting,
                       local.priority, local.counted_at);
      }
      // Only a new epoch can have fewer quotas.
      if (sku.is_epoch_raised()) replaced.add_row(stock.sku, local.warehouse);
      for (const quota& each : local.quotas) {
        quotas.add_row(stock.sku, local.warehouse, each.channel, each.unsold, each.keep, each.borrow,
                       each.until);
      }
    }
  }
  db.run_for(
      "INSERT INTO skus ?* ON CONFLICT (sku) DO UPDATE SET epoch = excluded.epoch, buckets = "
      "excluded.buckets",
      epochs);
  db.run_for(
      "INSERT INTO stocks ?* ON CONFLICT (sku, warehouse) DO UPDATE SET stock = excluded.stock, "
      "  on_hand = excluded.on_hand, safety_setting = excluded.safety_setting, "
      "  priority = excluded.priority, counted_at = excluded.counted_at",
      stocks);
  write_held(db, std::move(held));
  db.run_for("DELETE FROM quotas WHERE (sku, warehouse) IN (SELECT column1, column2 FROM (?*) AS replaced)",
             replaced);
  db.run_for(
      "INSERT INTO quotas ?* ON CONFLICT (sku, warehouse, channel) DO UPDATE SET unsold = excluded.unsold",
      quotas);
}

void read_physical_moves(connection& db, std::span<change::count* const> counts) {
  table wanted;
  for (std::size_t place = 0; place < counts.size(); ++place) {
    const count_stock& call = counts[place]->call;
    counts[place]->moved_since = 0;
    if (call.as_of) wanted.add_row(place, call.sku, call.warehouse, *call.as_of);
  }
  cursor rows = db.query_for(
      "SELECT column1, CAST(sum(net) AS BIGINT) FROM (?*) AS wanted CROSS JOIN physical_moves "
      "WHERE sku = column2 AND warehouse = column3 AND at > column4 GROUP BY column1",
      wanted);
  while (rows.next()) rows.read(counts[rows.read<std::size_t>()]->moved_since);
}

void write_physical_moves(connection& db, const physical_moves& moves) {
  table rows;
  for (const auto& [key, net] : moves)
    rows.add_row(std::get<0>(key), std::get<1>(key), std::get<2>(key), net);
  db.run_for(
      "INSERT INTO physical_moves ?* "
      "ON CONFLICT (sku, warehouse, at) DO UPDATE SET net = physical_moves.net + excluded.net",
      rows);
}

}  // namespace holdfast::sql
