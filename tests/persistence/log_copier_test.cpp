#include "holdfast/persistence/sqlite/log_copier.hpp"

#include <catch2/catch.hpp>

#include "support/direct_ledger.hpp"

namespace holdfast::testing {
namespace {

using sqlite::database;

struct growing_ledger {
  static constexpr std::int64_t page_bytes = 8'192;
  static constexpr std::int64_t pages_per_row = 50;
  /// Enough to fill the log three times.
  static constexpr std::int64_t rows = 3 * std::int64_t{sqlite::log_copier::log_pages_max} / pages_per_row;

  growing_ledger() {
    sqlite::create_ledger(file);
    open()->execute("CREATE TABLE filler (bytes BLOB)");
  }

  [[nodiscard]] std::unique_ptr<database> open(database::access mode = database::access::write) const {
    return sqlite::open_ledger(file, mode);
  }

  /// A commit for each row.
  static void fill(database& db, std::int64_t count) {
    for (std::int64_t row = 0; row < count; ++row)
      db.run("INSERT INTO filler VALUES (randomblob(?))", pages_per_row * page_bytes);
  }

  static std::optional<std::int64_t> rows_in(database& db) {
    return db.value<std::int64_t>("SELECT count(*) FROM filler");
  }

  void check_whole() const {
    const auto db = open(database::access::read);
    CHECK(rows_in(*db) == rows);
    CHECK(db->value<std::string>("PRAGMA integrity_check") == "ok");
  }

  cli::temporary_folder folder;
  std::filesystem::path file = data_folder::ledger_in(folder.path());
};

TEST_CASE_METHOD(growing_ledger, "the ledger's log starts over, and loses nothing") {
  const auto writer = open();
  fill(*writer, rows);
  CHECK(std::filesystem::file_size(file.string() + "-wal") < std::filesystem::file_size(file));
  check_whole();
}

TEST_CASE_METHOD(growing_ledger, "two writers may each copy the ledger's log") {
  // They take turns, so that each one commits while the other's thread copies.
  const std::array writers{open(), open()};
  for (std::int64_t row = 0; row < rows; row += 2) {
    for (const auto& writer : writers) fill(*writer, 1);
  }
  check_whole();
}

TEST_CASE_METHOD(growing_ledger, "a long read keeps its view of the ledger, and stops no writer") {
  const auto writer = open();
  fill(*writer, 1);
  const auto reader = open(database::access::read);
  const sql::transaction snapshot{*reader, sql::transaction::kind::snapshot};
  CHECK(rows_in(*reader) == 1);
  fill(*writer, rows - 1);
  CHECK(rows_in(*reader) == 1);
  check_whole();
}

}  // namespace
}  // namespace holdfast::testing
