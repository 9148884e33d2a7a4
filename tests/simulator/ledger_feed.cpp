#include "simulator/ledger_feed.hpp"

#include "holdfast/persistence/sql/audit.hpp"
#include "holdfast/persistence/sql/event_reader.hpp"
#include "holdfast/persistence/sql/stock_reader.hpp"
#include "simulator/promise.hpp"

namespace holdfast::testing {
namespace {

/// A change's movements begin at its event's position, and end before the next event's.
void add_movements(sql::connection& database, position after, std::vector<journal_change>& changes) {
  for (sql::cursor row =
           database.query("SELECT position, sku, warehouse, reservation, quantity, source, target "
                          "FROM paged_movements WHERE page_end > ? ORDER BY position",
                          after);
       row.next();) {
    movement moved;
    row.read(moved.entry, moved.sku, moved.warehouse, moved.reservation, moved.quantity);
    moved.source = parse_account(row.read<std::string_view>()).value();
    moved.target = parse_account(row.read<std::string_view>()).value();
    const auto later = std::ranges::upper_bound(
        changes, moved.entry, {}, [](const journal_change& each) { return each.told.mark.entry; });
    promise(later != changes.begin(), "untold: the movement at {} has no event", moved.entry);
    std::prev(later)->movements.push_back(std::move(moved));
  }
}

std::map<shelf_key, levels> read_stock_levels(sql::connection& database) {
  std::map<shelf_key, levels> found;
  for (sql::cursor row =
           database.query("SELECT sku, warehouse, on_hand, cart, ordered, paid FROM stock_levels");
       row.next();) {
    shelf_key key;
    levels level;
    row.read(key.first, key.second, level.on_hand, level.cart, level.ordered, level.paid);
    found.emplace(std::move(key), level);
  }
  return found;
}

}  // namespace

ledger_feed::ledger_feed(sql::connection& database)
    : database_(database), stocks_(std::make_unique<sql::stock_reader>()) {}

ledger_feed::~ledger_feed() = default;

observed_commit ledger_feed::next() {
  observed_commit commit;
  sql::journal source{database_};
  for (journal_change& each : read_journal(source)) commit.changes.emplace_back(std::move(each));

  const sale_book book = stocks_->sales(source);
  std::map<sale_name, sale> sales;
  for (const sku_stock& stock : stocks_->read(source, stocks_->skus_after(source, {}, page_size_max)).found) {
    for (const sale& rules : book.of(stock.sku)) sales.emplace(rules.name, rules);
    for (const warehouse_stock& local : stock.warehouses) {
      if (!local.quotas.empty()) commit.quotas[{stock.sku, local.warehouse}] = local.quotas;
    }
  }
  add_sale_changes(std::move(sales), commit);
  if (!commit.changes.empty()) commit.stock_levels = read_stock_levels(database_);
  return commit;
}

std::vector<journal_change> ledger_feed::read_journal(sql::journal& source) {
  const position after = followed_.entry;
  std::vector<journal_change> changes;
  while (followed_.entry < source.end()) {
    event_page page = sql::read_events(source, followed_.entry, page_size_max);
    for (event& each : page.items) changes.push_back({std::move(each)});
    followed_ = page.next;
  }
  if (followed_.entry > after) add_movements(database_, after, changes);
  return changes;
}

/// Sales make no event. A commit changes each at most once, and after everything else.
void ledger_feed::add_sale_changes(std::map<sale_name, sale> sales, observed_commit& commit) {
  for (const auto& [name, rules] : sales) {
    if (!sales_.contains(name) || sales_.at(name) != rules)
      commit.changes.emplace_back(sale_change{name, rules});
  }
  for (const auto& [name, rules] : sales_) {
    if (!sales.contains(name)) commit.changes.emplace_back(sale_change{name});
  }
  sales_ = std::move(sales);
}

std::vector<std::string> ledger_feed::audit() {
  return sql::audit(database_).faults;
}

}  // namespace holdfast::testing
