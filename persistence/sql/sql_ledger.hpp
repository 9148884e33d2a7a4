#pragma once

#include "holdfast/persistence/ledger.hpp"
#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::sql {

/// The fence is one row. A claim changes its token, and a commit moves its head only if the token and the
/// head are as the writer left them. Both update the row, so the database itself puts them in order.
class sql_ledger : public ledger {
public:
  /// `db` and `clock` must outlive this.
  sql_ledger(connection& db, const wall_clock& clock) : db_(db), clock_(clock) {}

  std::optional<writer_term> claim(node_number node) override;
  commit_result commit(const ledger_commit& next) override;

private:
  [[nodiscard]] std::optional<writer_term> raise_fence(node_number node);
  [[nodiscard]] commit_result append(const ledger_commit& next);
  [[nodiscard]] commit_result prove(const ledger_commit& next);

  connection& db_;
  const wall_clock& clock_;
  std::int64_t generation_at_claim_ = 0;
};

}  // namespace holdfast::sql
