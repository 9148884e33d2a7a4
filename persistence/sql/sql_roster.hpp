#pragma once

#include <string>

#include "holdfast/persistence/ledger_clock.hpp"
#include "holdfast/persistence/roster.hpp"
#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::sql {

/// The nodes in the ledger, with the plan. It needs one snapshot, or a write transaction.
[[nodiscard]] cluster_view read_cluster(connection& db, instant now);

class sql_roster final : public roster {
public:
  /// It keeps `clock` set by the database's. A node counts as dead once it has not beaten for `lease`.
  /// `db` and `clock` must outlive this.
  sql_roster(connection& db, ledger_clock& clock, millis lease) : db_(db), clock_(clock), lease_(lease) {}

  /// Gives a starting node its number, and strikes off its earlier runs: those of its name or address, or
  /// all if it has the ledger to itself.
  [[nodiscard]] node_number join(const std::string& name, const std::string& address, bool is_alone);

  cluster_view beat(const member& self) override;
  void leave(node_number self) override;

private:
  void set_clock();
  cluster_view plan_again();

  connection& db_;
  ledger_clock& clock_;
  millis lease_;
};

}  // namespace holdfast::sql
