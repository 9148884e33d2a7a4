#include "holdfast/persistence/sqlite/database.hpp"

#include <system_error>
#include <thread>

#include <boost/algorithm/string/replace.hpp>
#include <sqlite3.h>

namespace holdfast::sqlite {
namespace {

/// "HFST", in the file's header.
constexpr std::int64_t application_id = 0x48465354;
constexpr int primary_code_mask = 0xff;

/// Many rows to a statement share its set-up, which is about half the cost of one row alone.
constexpr std::size_t rows_per_statement = 32;

/// SQLite's own handler backs off to 100 ms, and would miss every gap between a busy node's commits.
int wait_for_lock(void* /*context*/, int attempts) {
  constexpr std::chrono::microseconds pause{100};
  constexpr int attempts_max = 20'000;
  std::this_thread::sleep_for(pause);
  return attempts < attempts_max ? 1 : 0;
}

[[noreturn]] void fail(sqlite3* opened) {
  const int code = sqlite3_extended_errcode(opened);
  std::string message = sqlite3_errmsg(opened);
  const int primary = code & primary_code_mask;
  if (const int cause = sqlite3_system_errno(opened);
      cause != 0 && (primary == SQLITE_IOERR || primary == SQLITE_CANTOPEN)) {
    message += " (" + std::generic_category().message(cause) + ")";
  }
  throw error{message, code};
}

int bind_cell(sqlite3_stmt* statement, int number, const sql::cell& value) {
  if (value.is_null) return sqlite3_bind_null(statement, number);
  if (value.type == sql::cell::kind::integer) return sqlite3_bind_int64(statement, number, value.number);
  // SQLite would take a null pointer for NULL.
  const char* bytes = value.bytes.empty() ? "" : value.bytes.data();
  return value.type == sql::cell::kind::text
             ? sqlite3_bind_text64(statement, number, bytes, value.bytes.size(), SQLITE_STATIC, SQLITE_UTF8)
             : sqlite3_bind_blob64(statement, number, bytes, value.bytes.size(), SQLITE_STATIC);
}

/// One execution of a prepared statement.
class execution : public sql::row_source {
public:
  execution() = default;
  execution(const execution&) = delete;
  execution& operator=(const execution&) = delete;
  ~execution() override { sqlite3_reset(statement_); }

  void start(sqlite3_stmt* statement, std::span<const sql::cell> parameters) {
    sqlite3_reset(std::exchange(statement_, statement));
    for (int number = 0; const sql::cell& value : parameters) {
      if (bind_cell(statement, ++number, value) != SQLITE_OK) fail(sqlite3_db_handle(statement));
    }
  }

  bool next() override {
    const int status = sqlite3_step(statement_);
    if (status != SQLITE_ROW && status != SQLITE_DONE) fail(sqlite3_db_handle(statement_));
    return status == SQLITE_ROW;
  }

  bool is_null(int column) const override { return sqlite3_column_type(statement_, column) == SQLITE_NULL; }
  std::int64_t integer(int column) const override { return sqlite3_column_int64(statement_, column); }

  std::string_view bytes(int column) const override {
    // Read as a blob, text needs no copy to gain a terminator.
    sqlite3_value* value = sqlite3_column_value(statement_, column);
    const auto* first = static_cast<const char*>(sqlite3_value_blob(value));
    return {first, static_cast<std::size_t>(sqlite3_value_bytes(value))};
  }

private:
  sqlite3_stmt* statement_ = nullptr;
};

/// Runs a statement for a table's rows, many at a time while there are many.
class execution_in_parts final : public execution {
public:
  execution_in_parts(sqlite3_stmt* one_row, sqlite3_stmt* many_rows, const sql::table& given)
      : one_row_(one_row), many_rows_(many_rows), width_(given.width()), rest_(given.cells()) {
    start_part();
  }

  bool next() override {
    while (!execution::next()) {
      if (rest_.empty()) return false;
      start_part();
    }
    return true;
  }

private:
  void start_part() {
    const bool has_many = rest_.size() >= rows_per_statement * width_;
    const std::size_t count = has_many ? rows_per_statement * width_ : width_;
    start(has_many ? many_rows_ : one_row_, rest_.first(count));
    rest_ = rest_.subspan(count);
  }

  sqlite3_stmt* one_row_;
  sqlite3_stmt* many_rows_;
  std::size_t width_;
  std::span<const sql::cell> rest_;
};

std::string with_values(std::string statement, std::size_t width, std::size_t height) {
  const std::string row = fmt::format("({})", fmt::join(std::string(width, '?'), ","));
  boost::replace_first(statement, "?*", fmt::format("VALUES {}", fmt::join(std::vector(height, row), ",")));
  // This spares SQLite a statement journal. The whole transaction is rolled back anyway.
  boost::replace_first(statement, "INSERT INTO", "INSERT OR FAIL INTO");
  if (statement.starts_with("UPDATE ")) boost::replace_first(statement, "UPDATE ", "UPDATE OR FAIL ");
  return statement;
}

}  // namespace

bool error::is_damage() const {
  const int primary = code_ & primary_code_mask;
  return primary == SQLITE_CORRUPT || primary == SQLITE_NOTADB;
}

bool error::is_incomplete_write() const {
  return code_ == SQLITE_FULL || code_ == SQLITE_IOERR_WRITE;
}

bool error::is_failed_sync() const {
  return code_ == SQLITE_IOERR_FSYNC;
}

void database::closer::operator()(sqlite3* opened) const {
  sqlite3_close_v2(opened);
}

void database::closer::operator()(sqlite3_stmt* statement) const {
  sqlite3_finalize(statement);
}

database::database(const std::filesystem::path& file, access mode) {
  const int flags = (mode == access::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE) |
                    (mode == access::create ? SQLITE_OPEN_CREATE : 0) | SQLITE_OPEN_NOMUTEX;
  // Absolute, so that a folder named "file:..." is not taken for a URI.
  const std::string where = file.empty() ? ":memory:" : std::filesystem::absolute(file).string();
  sqlite3* opened = nullptr;
  const int status = sqlite3_open_v2(where.c_str(), &opened, flags, nullptr);
  handle_.reset(opened);
  if (status != SQLITE_OK) fail(opened);
  sqlite3_busy_handler(opened, wait_for_lock, nullptr);
}

void database::execute(const std::string& script) {
  if (sqlite3_exec(handle_.get(), script.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK)
    fail(handle_.get());
}

database::statement_ptr database::prepare(std::string_view statement) {
  sqlite3_stmt* fresh = nullptr;
  if (sqlite3_prepare_v3(handle_.get(), statement.data(), static_cast<int>(statement.size()),
                         SQLITE_PREPARE_PERSISTENT, &fresh, nullptr) != SQLITE_OK) {
    fail(handle_.get());
  }
  return statement_ptr{fresh};
}

std::unique_ptr<sql::row_source> database::start(std::string_view statement,
                                                 std::span<const sql::cell> parameters) {
  auto found = statements_.find(statement);
  if (found == statements_.end()) found = statements_.emplace(statement, prepared{prepare(statement)}).first;
  auto started = std::make_unique<execution>();
  started->start(found->second.one_row.get(), parameters);
  return started;
}

std::unique_ptr<sql::row_source> database::start_for(std::string_view statement, const sql::table& given) {
  const auto prepare_for = [&](std::size_t height) {
    return prepare(with_values(std::string{statement}, given.width(), height));
  };
  auto found = statements_.find(statement);
  if (found == statements_.end()) found = statements_.emplace(statement, prepared{prepare_for(1)}).first;
  prepared& forms = found->second;
  if (!forms.many_rows && given.height() >= rows_per_statement)
    forms.many_rows = prepare_for(rows_per_statement);
  return std::make_unique<execution_in_parts>(forms.one_row.get(), forms.many_rows.get(), given);
}

void database::begin(purpose mode) {
  run(mode == purpose::snapshot ? "BEGIN" : "BEGIN IMMEDIATE");
}

void database::commit() {
  try {
    run("COMMIT");
  } catch (const error& failure) {
    if (failure.is_incomplete_write()) throw;
    throw sql::in_doubt{failure.what()};
  }
}

void database::roll_back() noexcept {
  // After some errors SQLite has rolled back by itself.
  if (sqlite3_get_autocommit(handle_.get()) == 0)
    sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

int database::schema_version() {
  return value<std::int64_t>("PRAGMA application_id") == application_id
             ? value<int>("PRAGMA user_version").value()
             : 0;
}

void database::set_schema_version(int version) {
  execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, version));
}

std::int64_t database::last_inserted_row() const {
  return sqlite3_last_insert_rowid(handle_.get());
}

void database::after_each_commit(std::function<void(int)> listener) {
  commit_listener_ = std::move(listener);
  const auto tell = [](void* self, sqlite3* /*opened*/, const char* /*schema*/, int log_pages) {
    static_cast<database*>(self)->commit_listener_(log_pages);
    return SQLITE_OK;
  };
  sqlite3_wal_hook(handle_.get(), tell, this);
}

void database::sync() {
  sqlite3_file* file = nullptr;
  int status =
      sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
  if (status == SQLITE_OK) status = file->pMethods->xSync(file, SQLITE_SYNC_NORMAL);
  if (status != SQLITE_OK) throw error{sqlite3_errstr(status), status};
}

}  // namespace holdfast::sqlite
