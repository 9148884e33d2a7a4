#include "holdfast/persistence/sql/audit.hpp"

#include <algorithm>
#include <map>

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/format.h>

#include "holdfast/persistence/index/level_map.hpp"
#include "holdfast/persistence/sql/balances.hpp"
#include "holdfast/persistence/sql/journal.hpp"

namespace holdfast::sql {
namespace {

/// One fault tends to bring many after it.
constexpr std::size_t faults_max = 100;
constexpr position somewhere_archived = -1;

class auditor {
public:
  explicit auditor(connection& db) : db_(db), source_(journal::of_any_version(db)) {}

  audit_report run(const archive_reader& archive) && {
    try {
      archive ? replay_archive(archive) : start_from_balances();
      source_.for_each_page(last_, [&](const journal_page& page) {
        replay(page);
        return true;
      });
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

  void for_each_thin_page(const std::function<void(const journal_page&)>& visit) {
    if (source_.marks().archived == 0) return;
    source_.for_each_page(0, [&](const journal_page& page) {
      visit(page);
      return page.last() < source_.marks().archived;
    });
  }

  void start_from_balances() {
    sums_ = read_balances(source_);
    queued_ = read_queued_balances(source_);
    last_ = source_.marks().archived;
    for_each_thin_page([&](const journal_page& page) {
      for (const key_print& print : page.archived_keys()) latest_[print.key] = somewhere_archived;
      for (const journal_entry& entry : page.entries()) {
        if (!entry.record.empty()) follow_chain(entry);
      }
    });
  }

  void replay_archive(const archive_reader& archive) {
    // Sums, since a set of every key would take twice the memory.
    std::uint64_t keys_filed = 0;
    std::uint64_t keys_known = 0;
    const auto add_keys = [](const journal_page& page, std::uint64_t& sum) {
      for (const journal_entry& entry : page.entries()) {
        if (const std::optional<record_key> key = page.key_begun_at(entry)) sum += print_of(*key).sum();
      }
      for (const key_print& print : page.archived_keys()) sum += print.sum();
    };
    archive(source_.marks().archived, [&](const journal_page& page) {
      replay(page);
      add_keys(page, keys_filed);
    });
    for_each_thin_page([&](const journal_page& page) { add_keys(page, keys_known); });
    if (keys_filed != keys_known) note("the archive has other ids than the ledger remembers");
    for (const difference& each : index::compare_levels(read_balances(source_), sums_))
      note("'{}' in '{}', as brought forward: {}", each.sku.value(), each.warehouse.value(), each.detail);
  }

  void replay(const journal_page& page) {
    for (const journal_entry& entry : page.entries()) {
      if (entry.at != last_ + 1) note("the journal lacks its entries {} to {}", last_ + 1, entry.at - 1);
      last_ = entry.at;
      if (!entry.record.empty()) preordered_.clear();
      if (!entry.record.empty() && !entry.reservation.empty() && !queued_.empty())
        allow_for_preorders(page, entry);
      if (entry.quantity != 0) replay(entry);
      if (!entry.record.empty() && !entry.reservation.empty()) follow_chain(entry);
    }
    for (const stock_settings& stock : page.effects().stocks) {
      stock.takes_preorders() ? void(queued_[{stock.sku, stock.warehouse}] = stock.queued)
                              : void(queued_.erase({stock.sku, stock.warehouse}));
    }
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
    if (latest == somewhere_archived) {
      // An archive that is under way has taken its earlier entries, and will take this one.
      if (is_first_cause(entry.why) || entry.at > source_.marks().closed.until)
        note("entry {} changes the reservation '{}', which is archived", entry.at, entry.reservation);
      return;
    }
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
  position last_ = 0;
  index::level_map sums_;
  /// Of the stocks that take pre-orders: the queue at the last commit, and all that may have joined since.
  std::map<stock_key, units> queued_;
  /// What the reservation of the change at hand has in those queues.
  std::map<stock_key, units> preordered_;
  boost::unordered_flat_map<digest, position> latest_;
  audit_report report_;
};

}  // namespace

audit_report audit(connection& db, const archive_reader& archive) {
  return auditor{db}.run(archive);
}

}  // namespace holdfast::sql
