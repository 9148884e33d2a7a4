#include "holdfast/persistence/sql/balances.hpp"

namespace holdfast::sql {
namespace {

constexpr std::string_view select_balances =
    "SELECT sku, warehouse, on_hand, cart, ordered, paid FROM balances";

}  // namespace

void add_to_balances(connection& db, const journal_fold& fold) {
  table moved;
  table queues;
  for (const auto& [sku, changed] : fold.skus) {
    for (const auto& [warehouse, stock] : changed.stocks) {
      const levels& sum = stock.moved;
      moved.add_row(sku, warehouse, sum.on_hand, sum.cart, sum.ordered, sum.paid);
      if (const stock_settings* set = stock.settings.get())
        queues.add_row(sku, warehouse, set->takes_preorders() ? std::optional{set->queued} : std::nullopt);
    }
  }
  db.run_for(
      "INSERT INTO balances (sku, warehouse, on_hand, cart, ordered, paid) ?* ON CONFLICT (sku, warehouse) "
      "DO UPDATE SET "
      "  on_hand = balances.on_hand + excluded.on_hand, cart = balances.cart + excluded.cart, "
      "  ordered = balances.ordered + excluded.ordered, paid = balances.paid + excluded.paid",
      moved);
  db.run_for(
      "UPDATE balances SET queued = column3 FROM (?*) AS queues WHERE sku = column1 AND warehouse = column2",
      queues);
}

index::level_map read_balances(const journal& source) {
  return source.marks().archived > 0 ? index::read_levels(source.db().query(select_balances))
                                     : index::level_map{};
}

std::map<stock_key, units> read_queued_balances(const journal& source) {
  std::map<stock_key, units> found;
  if (source.marks().archived == 0) return found;
  for (cursor rows =
           source.db().query("SELECT sku, warehouse, queued FROM balances WHERE queued IS NOT NULL");
       rows.next();) {
    stock_key key;
    rows.read(key.sku, key.warehouse);
    rows.read(found[key]);
  }
  return found;
}

balance_page read_balance_page(const journal& source, const list_balances& query) {
  connection& db = source.db();
  balance_page page{source.marks().archived};
  const sku_name after = query.after.value_or("");
  if (!query.sku) {
    page.next = db.value<sku_name>("SELECT sku FROM balances WHERE sku > ? ORDER BY sku LIMIT 1 OFFSET ?",
                                   after, query.limit - 1);
  }

  const std::optional<sku_name>& last = query.sku ? query.sku : page.next;
  const std::string statement = fmt::format("{} WHERE sku > ?1 {}", select_balances,
                                            query.sku ? "AND sku = ?2"
                                            : last    ? "AND sku <= ?2"
                                                      : "");
  for (const auto& [key, level] :
       index::read_levels(last ? db.query(statement, after, *last) : db.query(statement, after)))
    page.items.push_back({key.sku, key.warehouse, level});
  return page;
}

}  // namespace holdfast::sql
