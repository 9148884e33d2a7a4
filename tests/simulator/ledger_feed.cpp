#include "simulator/ledger_feed.hpp"

#include "holdfast/persistence/sql/audit.hpp"
#include "holdfast/persistence/sql/event_reader.hpp"
#include "holdfast/persistence/sql/stock_reader.hpp"
#include "simulator/promise.hpp"

namespace holdfast::testing {
namespace {

/// Those records that are no events.
void add_silent_changes(sql::journal& source, position after, std::vector<journal_change>& changes) {
  source.for_each_page(after, [&](const journal_page& page) {
    for (const journal_entry& entry : page.entries()) {
      if (entry.at <= after || entry.why != cause::partly_arrive) continue;
      event told{.mark = {entry.at},
                 .at = entry.time,
                 .why = entry.why,
                 .subject = std::get<reservation>(page.record_at(entry))};
      if (!entry.key.empty()) told.key = entry.key;
      changes.push_back({std::move(told)});
    }
    return true;
  });
  std::ranges::sort(changes, {}, [](const journal_change& each) { return each.told.mark.entry; });
}

/// A change's movements begin at its event's position, and end before the next event's.
void add_movements(sql::connection& database, position after, std::vector<journal_change>& changes) {
  for (sql::cursor row = database.query("SELECT position, sku, warehouse, reservation, quantity, channel, "
                                        "CASE WHEN cause = 'count' THEN at ELSE dated END, source, target "
                                        "FROM paged_movements WHERE page_end > ? ORDER BY position",
                                        after);
       row.next();) {
    movement moved;
    row.read(moved.entry, moved.sku, moved.warehouse, moved.reservation, moved.quantity, moved.channel,
             moved.happened_at);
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
  commit.closed = source.marks().closed;
  commit.archived = source.marks().archived;
  commit.changes = read_journal(source);
  for (const sku_stock& stock : stocks_->read(source, stocks_->skus_after(source, {}, page_size_max)).found) {
    for (const warehouse_stock& local : stock.warehouses) {
      if (!local.quotas.empty()) commit.stock.quotas[{stock.sku, local.warehouse}] = local.quotas;
      if (local.queued > 0) commit.stock.queued[{stock.sku, local.warehouse}] = local.queued;
    }
  }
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
  if (followed_.entry == after) return changes;
  add_silent_changes(source, after, changes);
  add_movements(database_, after, changes);
  return changes;
}

std::vector<std::string> ledger_feed::audit(std::span<const journal_slice> archive) {
  std::vector<std::string> faults = sql::audit(database_).faults;
  if (!faults.empty() || archive.empty()) return faults;
  const auto read_copies = [&](position until, const page_visitor& visit) {
    for (position reached = 0; const journal_slice& slice : archive) {
      if (slice.last <= until) for_each_page(slice, std::exchange(reached, slice.last), visit);
    }
  };
  return sql::audit(database_, read_copies).faults;
}

}  // namespace holdfast::testing
