#include "holdfast/persistence/sqlite/tenure_tables.hpp"

#include <algorithm>

namespace holdfast::sqlite {

tenure start_tenure(database& db, const std::string& node, std::span<const std::uint32_t> partitions) {
  instant swept_until = instant::max();
  for (const std::uint32_t partition : partitions) {
    const auto before = db.value<instant>(
        "UPDATE tenures SET has_ended = 1 WHERE epoch = (SELECT epoch FROM partitions WHERE partition = ?) "
        "RETURNING swept_until",
        partition);
    swept_until = std::min(swept_until, before.value_or(instant{}));
  }

  db.run("INSERT INTO tenures (node, swept_until) VALUES (?, ?)", node, swept_until);
  const epoch started{db.last_inserted_row()};
  for (const std::uint32_t partition : partitions) {
    db.run("INSERT OR REPLACE INTO partitions VALUES (?, ?)", partition, started);
  }
  db.run("DELETE FROM tenures WHERE epoch NOT IN (SELECT epoch FROM partitions)");
  return {started, swept_until};
}

void require_tenure(database& db, epoch current) {
  if (db.value<bool>("SELECT has_ended FROM tenures WHERE epoch = ?", current).value_or(true)) {
    throw storage_error{"the desk's partitions have been claimed since"};
  }
}

void store_sweep(database& db, epoch current, instant swept_until) {
  db.run("UPDATE tenures SET swept_until = ?2 WHERE epoch = ?1 AND swept_until <> ?2", current, swept_until);
}

}  // namespace holdfast::sqlite
