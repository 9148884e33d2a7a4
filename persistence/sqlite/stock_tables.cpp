#include "holdfast/persistence/sqlite/stock_tables.hpp"

#include "holdfast/persistence/sqlite/sale_tables.hpp"

namespace holdfast::sqlite {
namespace {

void read_quotas(database& db, const sku_name& sku, warehouse_stock& local) {
  cursor rows = db.query(
      "SELECT channel, unsold, keep, borrow, until FROM quotas WHERE sku = ? AND warehouse = ? ORDER BY "
      "channel",
      sku, local.warehouse);
  while (rows.next()) {
    quota& each = local.quotas.emplace_back();
    rows.read(each.channel, each.unsold, each.keep, each.borrow, each.until);
  }
}

void write_warehouse(database& db, const sku_name& sku, const warehouse_stock& local) {
  const levels& level = local.level;
  const auto in_quotas =
      local.quotas.empty() ? std::nullopt : std::optional{local.available() - local.shared()};
  db.run("INSERT OR REPLACE INTO stock_levels VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", sku, local.warehouse,
         level.on_hand, level.cart, level.ordered, level.paid, local.safety_setting, local.priority,
         in_quotas);
  for (const quota& each : local.quotas) {
    db.run("INSERT OR REPLACE INTO quotas VALUES (?, ?, ?, ?, ?, ?, ?)", sku, local.warehouse, each.channel,
           each.unsold, each.keep, each.borrow, each.until);
  }
}

}  // namespace

std::optional<sku_stock> read_sku(database& db, const sku_name& sku) {
  cursor rows = db.query(
      "SELECT epoch, buckets, EXISTS (SELECT 1 FROM sales WHERE sales.sku = ?1), "
      "       warehouse, on_hand, cart, ordered, paid, safety_setting, priority, in_quotas IS NOT NULL "
      "FROM skus JOIN stock_levels USING (sku) WHERE sku = ?1 ORDER BY warehouse",
      sku);
  sku_stock stock{.sku = sku};
  bool has_sales = false;
  while (rows.next()) {
    warehouse_stock& local = stock.warehouses.emplace_back();
    levels& level = local.level;
    rows.read(stock.epoch, stock.pinned_buckets, has_sales, local.warehouse, level.on_hand, level.cart,
              level.ordered, level.paid, local.safety_setting, local.priority);
    if (rows.read<bool>()) read_quotas(db, sku, local);
  }
  if (stock.warehouses.empty()) return std::nullopt;
  if (has_sales) stock.sales = read_sales_of(db, sku);
  return stock;
}

void write_sku(database& db, const open_sku& sku) {
  const sku_stock& stock = sku.stock();
  if (sku.is_epoch_raised()) {
    db.run("INSERT OR REPLACE INTO skus VALUES (?, ?, ?)", stock.sku, stock.epoch, stock.pinned_buckets);
  }
  for (std::size_t index = 0; index < stock.warehouses.size(); ++index) {
    if (!sku.is_changed(index)) continue;
    const warehouse_stock& local = stock.warehouses[index];
    // Only a new epoch can have fewer quotas.
    if (sku.is_epoch_raised())
      db.run("DELETE FROM quotas WHERE sku = ? AND warehouse = ?", stock.sku, local.warehouse);
    write_warehouse(db, stock.sku, local);
  }
}

}  // namespace holdfast::sqlite
