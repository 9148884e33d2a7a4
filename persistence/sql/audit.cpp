#include "holdfast/persistence/sql/audit.hpp"

#include "holdfast/domain/journal/cause.hpp"
#include "holdfast/persistence/index/level_map.hpp"

namespace holdfast::sql {
namespace {

/// One fault tends to bring many after it.
constexpr std::size_t faults_max = 100;
constexpr std::size_t entries_per_read = 16'384;

class auditor {
public:
  explicit auditor(connection& db) : db_(db) {}

  audit_report run() && {
    replay_journal();
    compare_levels();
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
    for (position last = 0, before = -1; std::exchange(before, last) < last;) {
      cursor rows = db_.query(
          "SELECT position, quantity, sku, warehouse, source, target, cause FROM journal "
          "WHERE position > ? ORDER BY position LIMIT ?",
          last, entries_per_read);
      while (rows.next()) {
        const auto entry = rows.read<position>();
        if (entry != last + 1) note("the journal lacks its entries {} to {}", last + 1, entry - 1);
        last = entry;
        if (const auto quantity = rows.read<units>(); quantity != 0) replay(entry, quantity, rows);
      }
    }
  }

  void replay(position entry, units quantity, cursor& row) {
    ++report_.movements;
    stock_key key;
    row.read(key.sku, key.warehouse);
    const auto source = parse_account(row.read<std::string_view>());
    const auto target = parse_account(row.read<std::string_view>());
    if (!source || !target || quantity < 0 || quantity > on_hand_max) {
      note("entry {} is no valid movement", entry);
      return;
    }
    levels& sum = sums_[key];
    sum.move(*source, *target, quantity);
    if (std::min({sum.on_hand, sum.cart, sum.ordered, sum.paid}) < 0) {
      note("entry {} moves units of '{}' in '{}' that are not there", entry, key.sku, key.warehouse);
    } else if (source == account::free && target != account::outside && sum.free() < 0 &&
               cause_names.parse(row.read<std::string_view>()) != cause::already_sold) {
      note("entry {} oversells '{}' in '{}' by {}", entry, key.sku, key.warehouse, -sum.free());
    }
  }

  void compare_levels() {
    const index::level_map stored = index::read_levels(
        db_.query("SELECT sku, warehouse, on_hand, cart, ordered, paid FROM stock_levels"));
    report_.levels = std::ssize(stored);
    for (const difference& each : index::compare_levels(stored, std::move(sums_))) {
      note("'{}' in '{}': {}", each.sku.value(), each.warehouse.value(), each.detail);
    }
  }

  connection& db_;
  index::level_map sums_;
  audit_report report_;
};

}  // namespace

audit_report audit(connection& db) {
  return auditor{db}.run();
}

}  // namespace holdfast::sql
