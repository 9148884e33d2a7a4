#include "holdfast/persistence/sqlite/sale_tables.hpp"

namespace holdfast::sqlite {
namespace {

std::vector<sale> read_sales(cursor rows) {
  std::vector<sale> sales;
  while (rows.next()) {
    sale& rules = sales.emplace_back();
    rows.read(rules.serial, rules.name, rules.sku, rules.channel, rules.opens_at, rules.closes_at,
              rules.per_customer);
  }
  return sales;
}

}  // namespace

std::optional<sale> read_sale(database& db, const sale_name& name) {
  std::vector<sale> found = read_sales(db.query("SELECT * FROM sales WHERE name = ?", name));
  if (found.empty()) return std::nullopt;
  return std::move(found.front());
}

std::vector<sale> read_sales_of(database& db, const sku_name& sku) {
  return read_sales(db.query("SELECT * FROM sales WHERE sku = ? ORDER BY serial", sku));
}

answer store_sale(database& db, sale rules) {
  if (!db.value<bool>("SELECT 1 FROM skus WHERE sku = ?", rules.sku)) return unknown_sku(rules.sku);
  const auto kept =
      db.value<sale_serial>("SELECT serial FROM sales WHERE name = ? AND sku = ?", rules.name, rules.sku);
  if (!kept &&
      db.value<std::size_t>("SELECT count(*) FROM sales WHERE sku = ?", rules.sku) >= sales_per_sku_max) {
    return refusal(problem_code::too_large, "'{}' has {} sales, which is the limit", rules.sku,
                   sales_per_sku_max);
  }
  db.run("INSERT OR REPLACE INTO sales VALUES (?, ?, ?, ?, ?, ?, ?)", kept, rules.name, rules.sku,
         rules.channel, rules.opens_at, rules.closes_at, rules.per_customer);
  rules.serial = sale_serial{db.last_inserted_row()};
  return rules;
}

// The allowances stay: holds taken under the sale still name it, and its serial is never used again.
answer remove_sale(database& db, const sale_name& name) {
  std::optional<sale> removed = read_sale(db, name);
  if (!removed) return unknown_sale(name);
  db.run("DELETE FROM sales WHERE name = ?", name);
  return std::move(*removed);
}

void read_allowances(database& db, books& open) {
  for (auto& [key, used] : open.allowances) {
    used.taken =
        db.value<units>("SELECT taken FROM allowances WHERE sale = ? AND customer = ?", key.first, key.second)
            .value_or(0);
  }
}

void write_allowances(database& db, const books& open) {
  for (const auto& [key, used] : open.allowances) {
    if (used.is_changed) {
      db.run("INSERT OR REPLACE INTO allowances VALUES (?, ?, ?)", key.first, key.second, used.taken);
    }
  }
}

}  // namespace holdfast::sqlite
