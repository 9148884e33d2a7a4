#include "holdfast/persistence/sql/sale_tables.hpp"

#include <algorithm>

namespace holdfast::sql {

sale_book read_sales(connection& db) {
  sale_book book{db.value<sale_serial>("SELECT last_sale FROM ledger").value_or(sale_serial{})};
  for (cursor rows = db.query("SELECT * FROM sales"); rows.next();) {
    sale rules;
    rows.read(rules.serial, rules.name, rules.sku, rules.channel, rules.opens_at, rules.closes_at,
              rules.per_customer);
    book.set(rules);
  }
  return book;
}

std::vector<units> read_allowances(connection& db, std::span<const allowance_key> keys) {
  table wanted;
  for (const auto& [serial, customer] : keys) wanted.add_row(wanted.height(), serial, customer);
  std::vector<units> taken(keys.size());
  cursor rows = db.query_for(
      "SELECT column1, taken FROM (?*) AS wanted CROSS JOIN allowances WHERE sale = column2 AND customer = "
      "column3",
      wanted);
  while (rows.next()) rows.read(taken.at(rows.read<std::size_t>()));
  return taken;
}

void write_sales(connection& db, const journal_fold& fold) {
  table replaced;
  table sales;
  for (const auto& [name, rules] : fold.sales) {
    replaced.add_row(name);
    if (!rules) continue;
    sales.add_row(rules->serial, name, rules->sku, rules->channel, rules->opens_at, rules->closes_at,
                  rules->per_customer);
  }
  db.run_for("DELETE FROM sales WHERE name IN (SELECT column1 FROM (?*) AS replaced)", replaced);
  db.run_for("INSERT INTO sales ?*", sales);
  if (!fold.sales.empty()) db.run("UPDATE ledger SET last_sale = ?1 WHERE last_sale < ?1", fold.last_sale);

  table allowances;
  // Only a row that was changed by hand can fall below 0, and that must not stop the checkpoints.
  for (const auto& [key, taken] : fold.allowances)
    allowances.add_row(key.first, key.second, std::max<units>(taken, 0));
  db.run_for("INSERT INTO allowances ?* ON CONFLICT (sale, customer) DO UPDATE SET taken = excluded.taken",
             allowances);
}

}  // namespace holdfast::sql
