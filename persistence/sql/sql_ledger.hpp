#pragma once

#include "holdfast/domain/journal/working_set.hpp"
#include "holdfast/persistence/ledger.hpp"
#include "holdfast/persistence/sql/stock_cache.hpp"

namespace holdfast::sql {

class sql_ledger : public ledger {
public:
  /// `db` and `clock` must outlive this.
  sql_ledger(connection& db, const wall_clock& clock, warehouse_priorities priorities)
      : db_(db), clock_(clock), priorities_(std::move(priorities)) {}

  tenure claim(node_number node) override;
  commit_result commit(ledger_batch& batch) override;
  std::vector<sku_stock> renew(std::span<const sku_name> skus) override;
  void keep(const reconciliation& pass, deadline_cursor checked_until) override;

private:
  [[nodiscard]] commit_result apply(ledger_batch& batch, working_set& open, ledger_version& version);

  connection& db_;
  const wall_clock& clock_;
  warehouse_priorities priorities_;
  std::int64_t generation_at_claim_ = 0;
  stock_cache stocks_;
};

}  // namespace holdfast::sql
