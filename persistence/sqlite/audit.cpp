#include "holdfast/persistence/sqlite/audit.hpp"

#include "holdfast/persistence/index/level_map.hpp"
#include "holdfast/persistence/sqlite/schema.hpp"

namespace holdfast::sqlite {
namespace {

/// One fault tends to bring many after it.
constexpr std::size_t faults_max = 100;

class auditor {
public:
  explicit auditor(database& db) : db_(db) {}

  audit_report run() && {
    if (const auto verdict = db_.value<std::string>("PRAGMA quick_check(1)"); verdict != "ok") {
      note("the file is damaged: {}", verdict.value_or(""));
      return std::move(report_);
    }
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
    cursor rows =
        db_.query("SELECT position, quantity, sku, warehouse, source, target FROM journal ORDER BY 1");
    for (position expected = 1; rows.next(); ++expected) {
      const auto entry = rows.read<position>();
      if (entry != expected) note("the journal lacks its entries {} to {}", expected, entry - 1);
      expected = entry;
      if (const auto quantity = rows.read<units>(); quantity != 0) replay(entry, quantity, rows);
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
    } else if (source == account::free && target != account::outside && sum.free() < 0) {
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

  database& db_;
  index::level_map sums_;
  audit_report report_;
};

}  // namespace

audit_report audit(const std::filesystem::path& ledger_file) {
  try {
    if (!std::filesystem::exists(ledger_file)) throw storage_error{"there is no such file"};
    if (std::filesystem::is_empty(ledger_file)) throw storage_error{"it is damaged: the file is empty"};
    database db{ledger_file, database::access::read};
    const transaction snapshot{db, transaction::kind::snapshot};
    check_schema(db);
    return auditor{db}.run();
  } catch (const std::runtime_error& failure) {
    throw storage_error{fmt::format("cannot audit {}: {}", ledger_file.string(), failure.what())};
  }
}

}  // namespace holdfast::sqlite
