#include "holdfast/persistence/sql/audit.hpp"

#include <algorithm>
#include <map>

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/format.h>

#include "holdfast/persistence/index/level_map.hpp"
#include "holdfast/persistence/sql/journal.hpp"

namespace holdfast::sql {
namespace {

/// One fault tends to bring many after it.
constexpr std::size_t faults_max = 100;

class auditor {
public:
  explicit auditor(connection& db) : db_(db), source_(journal::of_any_version(db)) {}

  audit_report run() && {
    try {
      replay_journal();
      compare_levels();
    } catch (const storage_error& failure) {
      note("{}", failure.what());
    }
    check_sku_rows();
    return std::move(report_);
  }

private:
  template <class... Arguments>
  void note(fmt::format_string<Arguments...> fault, Arguments&&... arguments) {
    if (report_.faults.size() < faults_max) {
      report_.faults.push_back(fmt::format(fault, std::forward<Arguments>(arguments)...));
    }
  }

  void replay_journal() {
    position last = 0;
    source_.for_each_page(0, [&](const journal_page& page) {
      for (const journal_entry& entry : page.entries()) {
        if (entry.at != last + 1) note("the journal lacks its entries {} to {}", last + 1, entry.at - 1);
        last = entry.at;
        if (!entry.record.empty()) preordered_.clear();
        if (!entry.record.empty() && !entry.reservation.empty() && !queued_.empty())
          allow_for_preorders(page, entry);
        if (entry.quantity != 0) replay(entry);
        if (!entry.record.empty() && !entry.reservation.empty()) follow_chain(entry);
      }
      for (const stock_settings& stock : page.effects().stocks) {
        stock.queued > 0 || !stock.deliveries.empty()
            ? void(queued_[{stock.sku, stock.warehouse}] = stock.queued)
            : void(queued_.erase({stock.sku, stock.warehouse}));
      }
      return true;
    });
  }

  void allow_for_preorders(const journal_page& page, const journal_entry& entry) {
    const record stored = page.record_at(entry);
    for (const reservation_line& line : std::get<reservation>(stored).lines) {
      const auto bound = queued_.find({line.sku, line.warehouse});
      if (bound == queued_.end()) continue;
      bound->second += line.preordered;
      preordered_[bound->first] = line.preordered;
    }
  }

  [[nodiscard]] units queued_at_most(const journal_entry& entry) const {
    const auto bound = queued_.find({entry.sku, entry.warehouse});
    return bound != queued_.end() ? bound->second : 0;
  }

  /// Such units touch nothing on the shelf, so they may be taken while some are missing from it.
  [[nodiscard]] bool is_all_preordered(const journal_entry& entry) const {
    const auto line = preordered_.find({entry.sku, entry.warehouse});
    return line != preordered_.end() && line->second >= entry.quantity;
  }

  void replay(const journal_entry& entry) {
    ++report_.movements;
    if (entry.quantity < 0 || entry.quantity > on_hand_max)
      return note("entry {} is no valid movement", entry.at);
    levels& sum = sums_[{entry.sku, entry.warehouse}];
    sum.move(entry.source, entry.target, entry.quantity);
    if (std::min({sum.on_hand, sum.cart, sum.ordered, sum.paid}) < 0) {
      note("entry {} moves units of '{}' in '{}' that are not there", entry.at, entry.sku, entry.warehouse);
    } else if (entry.source == account::free && entry.target != account::outside && sum.free() < 0 &&
               sum.free() + queued_at_most(entry) < 0 && entry.why != cause::already_sold &&
               entry.why != cause::counted_unship && !is_all_preordered(entry)) {
      note("entry {} oversells '{}' in '{}' by {}", entry.at, entry.sku, entry.warehouse,
           -sum.free() - queued_at_most(entry));
    }
  }

  /// A change that was decided on an outdated record, or on none, has applied an order twice.
  void follow_chain(const journal_entry& entry) {
    const position latest = std::exchange(latest_[digest_of_reservation(entry.reservation)], entry.at);
    if (entry.previous.value_or(is_first_cause(entry.why) ? 0 : latest) == latest) return;
    note("entry {} changes the reservation '{}' without regard to its entry {}", entry.at, entry.reservation,
         latest);
  }

  void compare_levels() {
    const index::level_map stored = index::read_levels(
        db_.query("SELECT sku, warehouse, on_hand, cart, ordered, paid FROM stock_levels"));
    report_.levels = std::ssize(stored);
    for (const difference& each : index::compare_levels(stored, std::move(sums_))) {
      note("'{}' in '{}': {}", each.sku.value(), each.warehouse.value(), each.detail);
    }
  }

  /// These rows may be lost while every level still adds up.
  void check_sku_rows() {
    note_skus(
        "SELECT DISTINCT sku FROM stocks WHERE NOT EXISTS (SELECT 1 FROM skus WHERE skus.sku = stocks.sku)",
        "has stocks, but no row in the table 'skus'");
    note_skus(
        "SELECT DISTINCT sku FROM quotas WHERE NOT EXISTS "
        "(SELECT 1 FROM stocks WHERE stocks.sku = quotas.sku AND stocks.warehouse = quotas.warehouse)",
        "has a quota whose row in the table 'stocks' is gone");
    if (db_.schema_version() == 1) return;
    note_skus(
        "SELECT sku FROM skus WHERE skus.stocks <> (SELECT count(*) FROM stocks WHERE stocks.sku = skus.sku)",
        "has lost or gained a row in the table 'stocks'");
    note_skus(
        "SELECT sku FROM skus WHERE waiting <> (SELECT coalesce(sum(quantity), 0) FROM queue_places WHERE "
        "queue_places.sku = skus.sku AND warehouse IS NULL)",
        "has other waiters in the table 'queue_places' than it counts");
    note_skus(
        "SELECT DISTINCT sku FROM stocks WHERE queued > 0 AND queued > (SELECT coalesce(sum(quantity), 0) "
        "FROM queue_places WHERE queue_places.sku = stocks.sku AND queue_places.warehouse = "
        "stocks.warehouse)",
        "has pre-orders that the table 'queue_places' lacks");
    note_skus(
        "SELECT DISTINCT kit FROM kit_components WHERE kit IN (SELECT sku FROM skus) OR sku NOT IN (SELECT "
        "sku FROM skus)",
        "is a kit, but has stock or a component without any");
  }

  void note_skus(std::string_view query, std::string_view fault) {
    for (cursor rows = db_.query(query); rows.next();) note("'{}' {}", rows.read<sku_name>(), fault);
  }

  connection& db_;
  journal source_;
  index::level_map sums_;
  /// Of the stocks that take pre-orders: the queue at the last commit, and all that may have joined since.
  std::map<stock_key, units> queued_;
  /// What the reservation of the change at hand has in those queues.
  std::map<stock_key, units> preordered_;
  boost::unordered_flat_map<digest, position> latest_;
  audit_report report_;
};

}  // namespace

audit_report audit(connection& db) {
  return auditor{db}.run();
}

}  // namespace holdfast::sql
