#include "holdfast/persistence/sql/tenure_tables.hpp"

#include <algorithm>

#include "holdfast/persistence/sql/schema.hpp"

namespace holdfast::sql {

tenure start_tenure(connection& db, node_number node) {
  tenure started{.plan = db.value<std::int64_t>("SELECT last_plan FROM ledger").value()};
  for (cursor rows = db.query(
           "SELECT partition, swept_until FROM partitions LEFT JOIN tenures USING (epoch) WHERE owner = ?",
           node);
       rows.next();) {
    started.partitions.set(rows.read<std::size_t>());
    started.swept_until = std::min(started.swept_until, rows.read<instant>());
  }
  if (started.partitions.none()) return started;

  started.epoch = epoch{next_number(db, "last_tenure")};
  db.run("UPDATE tenures SET has_ended = 1 WHERE epoch IN (SELECT epoch FROM partitions WHERE owner = ?)",
         node);
  db.run("INSERT INTO tenures VALUES (?, 0, ?)", started.epoch, started.swept_until);
  db.run("UPDATE partitions SET epoch = ? WHERE owner = ?", started.epoch, node);
  db.run("DELETE FROM tenures WHERE epoch NOT IN (SELECT epoch FROM partitions)");
  return started;
}

bool is_standing(connection& db, epoch current) {
  return db.value<bool>("SELECT has_ended FROM tenures WHERE epoch = ?", current) == false;
}

void store_sweep(connection& db, epoch current, instant swept_until) {
  db.run("UPDATE tenures SET swept_until = ?2 WHERE epoch = ?1 AND swept_until <> ?2", current, swept_until);
}

}  // namespace holdfast::sql
