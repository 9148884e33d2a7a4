#include "holdfast/persistence/sqlite/ledger_file.hpp"

#include <unistd.h>

#include "holdfast/persistence/file_lock.hpp"
#include "holdfast/persistence/sql/journal.hpp"
#include "holdfast/persistence/sql/schema.hpp"

namespace holdfast::sqlite {
namespace {

namespace fs = std::filesystem;

/// Start-up checks every page of a ledger up to this size. Beyond it, that would make a restart slow.
constexpr std::uintmax_t fully_checked_bytes_max = std::uintmax_t{64} << 20;

void require_ok(const std::optional<std::string>& verdict) {
  if (verdict == "ok") return;
  const std::string found = verdict.value_or("");
  throw storage_error{"it is damaged: " + found.substr(found.rfind('\n') + 1)};
}

std::unique_ptr<database> open_known(const fs::path& file) {
  if (!fs::exists(file)) throw storage_error{"there is no such file"};
  // SQLite would take an empty file for a new database, and delete the log beside it.
  if (fs::is_empty(file)) throw storage_error{"it is damaged: the file is empty"};
  auto db = open_ledger(file, database::access::read);
  sql::check_schema(*db);
  return db;
}

}  // namespace

// The ledger gets its name only when it is whole, so one that is found empty has been damaged.
void create_ledger(const fs::path& file) {
  const fs::path draft = file.string() + ".new";
  fs::remove(draft);
  {
    database db{draft, database::access::create};
    // Twice the usual size halves the calls to write. Any more slows a commit of one order.
    db.execute("PRAGMA page_size = 8192");
    sql::migrate(db);
    db.execute("PRAGMA journal_mode = WAL");
  }
  fs::rename(draft, file);
}

void check_ledger(const fs::path& file) {
  const auto db = open_known(file);
  if (fs::file_size(file) <= fully_checked_bytes_max)
    return require_ok(db->value<std::string>("PRAGMA quick_check(1)"));
  std::vector<std::string> tables;
  // These few grow with the history.
  for (sql::cursor rows = db->query("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN "
                                    "('journal', 'released_journal', 'journal_pages', 'physical_moves', "
                                    "'thin_pages', 'allowances', 'differences')");
       rows.next();) {
    tables.push_back(rows.read<std::string>());
  }
  for (const std::string& table : tables)
    require_ok(db->value<std::string>("SELECT * FROM pragma_quick_check(?)", table));
  sql::journal stored = sql::journal::of_any_version(*db);
  static_cast<void>(stored.seal_at(stored.end()));
}

std::unique_ptr<database> open_ledger(const fs::path& file, database::access mode) {
  std::shared_ptr<log_copier> own;
  return open_ledger(file, mode, own);
}

std::unique_ptr<database> open_ledger(const fs::path& file, database::access mode,
                                      std::shared_ptr<log_copier>& copier) {
  auto db = std::make_unique<database>(file, mode);
  if (mode == database::access::read) return db;
  // The log is kept at its size between checkpoints, since syncing a file that does not grow is cheaper.
  db->execute(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = OFF;"
      "PRAGMA cache_size = -32768; PRAGMA journal_size_limit = 67108864");
  if (!copier) copier = std::make_shared<log_copier>(file);
  db->after_each_commit(std::bind_front(&log_copier::after_commit, copier));
  return db;
}

sql::audit_report back_up(const fs::path& file, const fs::path& copy) {
  const auto source = open_known(file);
  if (fs::exists(copy)) throw storage_error{"that file exists already"};
  const fs::path draft = fs::absolute(fmt::format("{}.{}.partial", copy.string(), ::getpid()));
  try {
    source->run("VACUUM INTO ?", draft.string());
    sql::audit_report report = audit(draft);
    {
      database db{draft, database::access::write};
      db.run(db.schema_version() == 1 ? "DELETE FROM nodes" : "DELETE FROM members");
      db.run("UPDATE ledger SET identity = lower(hex(randomblob(16)))");
    }
    file_lock{draft}.sync();
    fs::rename(draft, copy);
    file_lock{draft.parent_path()}.sync();
    return report;
  } catch (const std::runtime_error&) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
}

sql::audit_report audit(const fs::path& file, const sql::archive_reader& archive) {
  const auto db = open_known(file);
  const sql::transaction snapshot{*db, sql::transaction::kind::snapshot};
  const auto verdict = db->value<std::string>("PRAGMA quick_check(1)");
  if (verdict != "ok") return {.faults = {"the file is damaged: " + verdict.value_or("")}};
  return sql::audit(*db, archive);
}

}  // namespace holdfast::sqlite
