#include "holdfast/persistence/index/derived_file.hpp"

#include <fmt/format.h>

namespace holdfast::index {

bookmark prepare_derived_file(sqlite::database& db, const char* schema, int version) {
  return guarded([&] {
    db.execute(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = OFF;"
        "PRAGMA cache_size = -16384; PRAGMA journal_size_limit = 67108864");
    if (db.value<int>("PRAGMA schema_version") == 0) {
      sql::transaction writing{db, sql::transaction::kind::write};
      db.execute(
          fmt::format("CREATE TABLE progress (watermark INTEGER NOT NULL, seal INTEGER NOT NULL);"
                      "INSERT INTO progress VALUES (0, 0); {} PRAGMA user_version = {}",
                      schema, version));
      writing.commit();
    }
    if (db.value<int>("PRAGMA user_version") != version) throw unusable{"it is of another version"};
    sql::cursor row = db.query("SELECT watermark, seal FROM progress");
    if (!row.next()) throw unusable{"it has no watermark"};
    bookmark watermark;
    row.read(watermark.entry, watermark.seal);
    return watermark;
  });
}

void store_watermark(sqlite::database& db, const bookmark& reached) {
  db.run("UPDATE progress SET watermark = ?, seal = ?", reached.entry, reached.seal);
}

void remove_derived_file(const std::filesystem::path& file) {
  if (file.empty()) return;
  for (const char* suffix : {"-wal", "-shm", ""}) {
    std::error_code failure;
    std::filesystem::remove(file.string() + suffix, failure);
    if (failure)
      throw storage_error{fmt::format("cannot remove {}{}: {}", file.string(), suffix, failure.message())};
  }
}

}  // namespace holdfast::index
