#include "holdfast/persistence/sql/definition_tables.hpp"

#include <algorithm>
#include <deque>

#include "holdfast/persistence/journal/effects_codec.hpp"

namespace holdfast::sql {

namespace {

/// Keeps the text that the rows of a `table` point at.
using list_texts = std::deque<std::optional<std::string>>;

sale_book read_sales(connection& db) {
  sale_book book{db.value<sale_serial>("SELECT last_sale FROM ledger").value_or(sale_serial{})};
  cursor rows = db.query(
      "SELECT serial, name, sku, channel, opens_at, closes_at, per_customer, skus, windows FROM sales");
  while (rows.next()) {
    sale rules;
    rows.read(rules.serial, rules.name, rules.sku, rules.channel, rules.opens_at, rules.closes_at,
              rules.per_customer);
    decode_list(rows.read<std::string_view>(), rules.skus);
    decode_list(rows.read<std::string_view>(), rules.windows);
    book.set(rules);
  }
  return book;
}

warehouse_book read_warehouses(connection& db) {
  warehouse_book book;
  for (cursor rows = db.query("SELECT name, sells, priority, channels FROM warehouses"); rows.next();) {
    warehouse_definition rules;
    rows.read(rules.name, rules.sells, rules.priority);
    if (const auto channels = rows.read<std::string_view>(); !channels.empty())
      decode_list(channels, rules.channels.emplace());
    book.set(rules);
  }
  for (cursor rows = db.query("SELECT warehouse, skus_in_stock FROM stocked_warehouses"); rows.next();) {
    const auto name = rows.read<warehouse_name>();
    book.set_skus_in_stock(name, rows.read<std::int64_t>());
  }
  return book;
}

void write_warehouses(connection& db, const journal_fold& fold) {
  table replaced;
  table defined;
  list_texts texts;
  for (const auto& [name, rules] : fold.warehouses) {
    replaced.add_row(name);
    if (!rules) continue;
    defined.add_row(name, rules->sells, rules->priority,
                    texts.emplace_back(rules->channels ? encode_list(*rules->channels) : std::nullopt));
  }
  db.run_for("DELETE FROM warehouses WHERE name IN (SELECT column1 FROM (?*) AS replaced)", replaced);
  db.run_for("INSERT INTO warehouses ?*", defined);
  table tallies;
  for (const auto& [name, count] : fold.tallies) tallies.add_row(name, count);
  db.run_for(
      "INSERT INTO stocked_warehouses ?* ON CONFLICT (warehouse) DO UPDATE SET skus_in_stock = "
      "excluded.skus_in_stock",
      tallies);
}

void write_kits(connection& db, const journal_fold& fold) {
  table replaced;
  table parts;
  for (const auto& [name, components] : fold.kits) {
    replaced.add_row(name);
    for (std::size_t place = 0; const component& part : components)
      parts.add_row(name, place++, part.sku, part.quantity);
  }
  db.run_for("DELETE FROM kit_components WHERE kit IN (SELECT column1 FROM (?*) AS replaced)", replaced);
  db.run_for("INSERT INTO kit_components ?*", parts);
}

void write_sales(connection& db, const journal_fold& fold) {
  table replaced;
  table sales;
  list_texts texts;
  for (const auto& [name, rules] : fold.sales) {
    replaced.add_row(name);
    if (!rules) continue;
    sales.add_row(rules->serial, name, rules->sku, rules->channel, rules->opens_at, rules->closes_at,
                  rules->per_customer, texts.emplace_back(encode_list(rules->skus)),
                  texts.emplace_back(encode_list(rules->windows)));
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

}  // namespace

definition_books read_books(connection& db) {
  return {read_sales(db), read_warehouses(db)};
}

std::int64_t count_kits(connection& db) {
  return db.value<std::int64_t>("SELECT count(*) FROM kit_components WHERE place = 0").value_or(0);
}

std::vector<kit> read_kits(connection& db, std::span<const sku_name> names, const journal_fold& tail) {
  std::vector<kit> kits;
  kits.reserve(names.size());
  table wanted;
  for (const sku_name& name : names) {
    const auto recent = tail.kits.find(name);
    if (recent == tail.kits.end()) wanted.add_row(kits.size(), name);
    kits.push_back({name, recent != tail.kits.end() ? recent->second : std::vector<component>{}});
  }
  cursor rows = db.query_for(
      "SELECT column1, sku, quantity FROM (?*) AS wanted CROSS JOIN kit_components WHERE kit = column2 ORDER "
      "BY place",
      wanted);
  while (rows.next()) {
    component& part = kits.at(rows.read<std::size_t>()).components.emplace_back();
    rows.read(part.sku, part.quantity);
  }
  std::erase_if(kits, [](const kit& each) { return each.components.empty(); });
  return kits;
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

void write_definitions(connection& db, const journal_fold& fold) {
  write_warehouses(db, fold);
  write_kits(db, fold);
  write_sales(db, fold);
}

}  // namespace holdfast::sql
