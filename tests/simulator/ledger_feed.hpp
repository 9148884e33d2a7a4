#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "holdfast/domain/commands/answers.hpp"

namespace holdfast::sql {
class connection;
class journal;
class stock_reader;
}  // namespace holdfast::sql

namespace holdfast::testing {

/// A record of the journal, and the movements that it made. They have no `at`, `change`, `reason`, `why` or
/// `key`.
struct journal_change {
  event told;
  std::vector<movement> movements;

  [[nodiscard]] bool is_event() const { return told.why != cause::partly_arrive; }
};

/// One SKU in one warehouse.
using shelf_key = std::pair<sku_name, warehouse_name>;

/// What the ledger has of the stock, apart from its levels.
struct stored_stock {
  /// A quota whose time is up may be there or not.
  std::map<shelf_key, std::vector<quota>> quotas;
  /// The pre-ordered units that have yet to be served.
  std::map<shelf_key, units> queued;
};

/// What one commit did.
struct observed_commit {
  /// In the order in which they were applied. There may be none.
  std::vector<journal_change> changes;
  /// As the commit left them. Absent if there are no changes.
  std::optional<std::map<shelf_key, levels>> stock_levels;
  /// As the commit left it.
  stored_stock stock;
  closing closed;
  position archived = 0;
};

/// The only part of the simulator that knows how the ledger is stored.
class ledger_feed {
public:
  /// `database` must outlive this.
  explicit ledger_feed(sql::connection& database);
  ledger_feed(const ledger_feed&) = delete;
  ledger_feed& operator=(const ledger_feed&) = delete;
  ~ledger_feed();

  /// Call it after every commit, outside any transaction.
  [[nodiscard]] observed_commit next();

  /// What `holdfast audit` would find wrong, by itself and with these copies of what is archived.
  [[nodiscard]] std::vector<std::string> audit(std::span<const journal_slice> archive);

private:
  [[nodiscard]] std::vector<journal_change> read_journal(sql::journal& source);

  sql::connection& database_;
  std::unique_ptr<sql::stock_reader> stocks_;
  bookmark followed_;
};

}  // namespace holdfast::testing
