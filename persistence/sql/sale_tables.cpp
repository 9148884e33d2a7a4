#include "holdfast/persistence/sql/sale_tables.hpp"

#include <algorithm>

#include "holdfast/persistence/sql/schema.hpp"

namespace holdfast::sql {
namespace {

sale sale_in(cursor& row) {
  sale rules;
  row.read(rules.serial, rules.name, rules.sku, rules.channel, rules.opens_at, rules.closes_at,
           rules.per_customer);
  return rules;
}

}  // namespace

std::optional<sale> read_sale(connection& db, const sale_name& name) {
  cursor row = db.query("SELECT * FROM sales WHERE name = ?", name);
  return row.next() ? std::optional{sale_in(row)} : std::nullopt;
}

void read_sales_of(connection& db, const table& wanted, std::vector<sku_stock>& stocks) {
  cursor rows = db.query_for(
      "SELECT column1, sales.* FROM (?*) AS wanted CROSS JOIN sales WHERE sku = column2", wanted);
  while (rows.next()) {
    std::vector<sale>& sales = stocks.at(rows.read<std::size_t>()).sales;
    const sale rules = sale_in(rows);
    sales.insert(std::ranges::lower_bound(sales, rules.serial, {}, &sale::serial), rules);
  }
}

answer store_sale(connection& db, sale rules) {
  if (!db.value<bool>("SELECT 1 FROM skus WHERE sku = ?", rules.sku)) return unknown_sku(rules.sku);
  const auto kept =
      db.value<sale_serial>("SELECT serial FROM sales WHERE name = ? AND sku = ?", rules.name, rules.sku);
  if (!kept &&
      db.value<std::size_t>("SELECT count(*) FROM sales WHERE sku = ?", rules.sku) >= sales_per_sku_max) {
    return refusal(problem_code::too_large, "'{}' has {} sales, which is the limit", rules.sku,
                   sales_per_sku_max);
  }
  rules.serial = kept ? *kept : sale_serial{next_number(db, "last_sale")};
  db.run("DELETE FROM sales WHERE name = ?", rules.name);
  db.run("INSERT INTO sales VALUES (?, ?, ?, ?, ?, ?, ?)", rules.serial, rules.name, rules.sku, rules.channel,
         rules.opens_at, rules.closes_at, rules.per_customer);
  return rules;
}

// The allowances stay: holds taken under the sale still name it, and its serial is never used again.
answer remove_sale(connection& db, const sale_name& name) {
  std::optional<sale> removed = read_sale(db, name);
  if (!removed) return unknown_sale(name);
  db.run("DELETE FROM sales WHERE name = ?", name);
  return std::move(*removed);
}

void read_allowances(connection& db, working_set& open) {
  table wanted;
  for (const auto& [key, used] : open.allowances) wanted.add_row(key.first, key.second);
  cursor rows = db.query_for(
      "SELECT sale, customer, taken FROM (?*) AS wanted CROSS JOIN allowances "
      "WHERE sale = column1 AND customer = column2",
      wanted);
  for (allowance_key key; rows.next();) {
    rows.read(key.first, key.second);
    rows.read(open.allowances.at(key).taken);
  }
}

void write_allowances(connection& db, const working_set& open) {
  table changed;
  for (const auto& [key, used] : open.allowances) {
    if (used.is_changed) changed.add_row(key.first, key.second, used.taken);
  }
  db.run_for("INSERT INTO allowances ?* ON CONFLICT (sale, customer) DO UPDATE SET taken = excluded.taken",
             changed);
}

}  // namespace holdfast::sql
