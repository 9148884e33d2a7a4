#include "holdfast/persistence/sql/reconciliation_tables.hpp"

#include "holdfast/persistence/sql/schema.hpp"

namespace holdfast::sql {

void store_reconciliation(connection& db, const reconciliation& pass, deadline_cursor checked_until) {
  db.run(
      "DELETE FROM reconciliations WHERE pass = (SELECT max(pass) FROM reconciliations) "
      "AND NOT EXISTS (SELECT 1 FROM differences WHERE differences.pass = reconciliations.pass)");
  const std::int64_t number = next_number(db, "last_pass");
  db.run("INSERT INTO reconciliations VALUES (?, ?, ?, ?, ?)", number, pass.finished_at, pass.checked,
         checked_until.due, checked_until.entry);
  table found;
  for (const difference& each : pass.differences) {
    found.add_row(number, found.height(), to_text(each.kind), each.sku, each.warehouse, each.reservation,
                  each.detail, each.repaired);
  }
  db.run_for("INSERT INTO differences ?*", found);
}

std::optional<kept_reconciliation> read_last_reconciliation(connection& db) {
  cursor last = db.query("SELECT * FROM reconciliations ORDER BY pass DESC LIMIT 1");
  if (!last.next()) return std::nullopt;
  kept_reconciliation kept;
  const auto number = last.read<std::int64_t>();
  last.read(kept.pass.finished_at, kept.pass.checked, kept.checked_until.due, kept.checked_until.entry);

  cursor rows = db.query(
      "SELECT kind, sku, warehouse, reservation, detail, repaired FROM differences "
      "WHERE pass = ? ORDER BY number",
      number);
  while (rows.next()) {
    const std::optional<difference_kind> kind = parse_difference_kind(rows.read<std::string_view>());
    if (!kind) throw storage_error{"the last reconciliation has a difference of an unknown kind"};
    difference& each = kept.pass.differences.emplace_back(difference{.kind = *kind});
    rows.read(each.sku, each.warehouse, each.reservation, each.detail, each.repaired);
  }
  return kept;
}

}  // namespace holdfast::sql
