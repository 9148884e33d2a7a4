#pragma once

#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "holdfast/domain/commands/answers.hpp"

namespace holdfast::sql {
class connection;
class journal;
class stock_reader;
}  // namespace holdfast::sql

namespace holdfast::testing {

/// An event, and the movements that it made. They have no `at`, `change`, `reason`, `why` or `key`.
struct journal_change {
  event told;
  std::vector<movement> movements;
};

struct sale_change {
  sale_name name;
  /// Absent if the sale was deleted.
  std::optional<sale> rules;
};

using ledger_change = std::variant<journal_change, sale_change>;

/// One SKU in one warehouse.
using shelf_key = std::pair<sku_name, warehouse_name>;

/// What one commit did.
struct observed_commit {
  /// In the order in which they were applied. There may be none.
  std::vector<ledger_change> changes;
  /// As the commit left them. Absent if there are no changes.
  std::optional<std::map<shelf_key, levels>> stock_levels;
  /// As the commit left them. A quota whose time is up may be there or not.
  std::map<shelf_key, std::vector<quota>> quotas;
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

  /// What `holdfast audit` would find wrong.
  [[nodiscard]] std::vector<std::string> audit();

private:
  [[nodiscard]] std::vector<journal_change> read_journal(sql::journal& source);
  void add_sale_changes(std::map<sale_name, sale> sales, observed_commit& commit);

  sql::connection& database_;
  std::unique_ptr<sql::stock_reader> stocks_;
  bookmark followed_;
  std::map<sale_name, sale> sales_;
};

}  // namespace holdfast::testing
