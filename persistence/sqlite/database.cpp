#include "holdfast/persistence/sqlite/database.hpp"

#include <system_error>

#include <sqlite3.h>

namespace holdfast::sqlite {
namespace {

constexpr int lock_wait_ms = 1'000;
constexpr int primary_code_mask = 0xff;

[[noreturn]] void fail(sqlite3* connection) {
  const int code = sqlite3_extended_errcode(connection);
  std::string message = sqlite3_errmsg(connection);
  const int primary = code & primary_code_mask;
  if (const int cause = sqlite3_system_errno(connection);
      cause != 0 && (primary == SQLITE_IOERR || primary == SQLITE_CANTOPEN)) {
    message += " (" + std::generic_category().message(cause) + ")";
  }
  throw error{message, code};
}

void check(sqlite3_stmt* statement, int status) {
  if (status != SQLITE_OK) fail(sqlite3_db_handle(statement));
}

}  // namespace

bool error::is_damage() const {
  const int primary = code_ & primary_code_mask;
  return primary == SQLITE_CORRUPT || primary == SQLITE_NOTADB;
}

bool error::is_incomplete_write() const {
  return code_ == SQLITE_FULL || code_ == SQLITE_IOERR_WRITE;
}

void cursor::resetter::operator()(sqlite3_stmt* statement) const {
  sqlite3_reset(statement);
}

bool cursor::next() {
  column_ = 0;
  const int status = sqlite3_step(statement_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) fail(sqlite3_db_handle(statement_.get()));
  return status == SQLITE_ROW;
}

void cursor::bind_integer(std::int64_t value) {
  check(statement_.get(), sqlite3_bind_int64(statement_.get(), ++parameter_, value));
}

void cursor::bind_one(std::nullopt_t /*null*/) {
  check(statement_.get(), sqlite3_bind_null(statement_.get(), ++parameter_));
}

void cursor::bind_one(std::string_view value) {
  check(statement_.get(), sqlite3_bind_text64(statement_.get(), ++parameter_, value.data(), value.size(),
                                              SQLITE_STATIC, SQLITE_UTF8));
}

void cursor::bind_one(blob value) {
  check(statement_.get(), sqlite3_bind_blob64(statement_.get(), ++parameter_, value.bytes.data(),
                                              value.bytes.size(), SQLITE_STATIC));
}

std::int64_t cursor::read_integer() {
  return sqlite3_column_int64(statement_.get(), column_++);
}

bool cursor::skip_null() {
  if (sqlite3_column_type(statement_.get(), column_) != SQLITE_NULL) return false;
  ++column_;
  return true;
}

void cursor::read_one(std::string_view& value) {
  // Read as a blob, text needs no copy to gain a terminator.
  sqlite3_value* cell = sqlite3_column_value(statement_.get(), column_++);
  const auto* bytes = static_cast<const char*>(sqlite3_value_blob(cell));
  value = {bytes, static_cast<std::size_t>(sqlite3_value_bytes(cell))};
}

void database::closer::operator()(sqlite3* connection) const {
  sqlite3_close_v2(connection);
}

void database::closer::operator()(sqlite3_stmt* statement) const {
  sqlite3_finalize(statement);
}

database::database(const std::filesystem::path& file, access mode) {
  const int flags = (mode == access::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE) |
                    (mode == access::create ? SQLITE_OPEN_CREATE : 0) | SQLITE_OPEN_NOMUTEX;
  sqlite3* opened = nullptr;
  // Absolute, so that a folder named "file:..." is not taken for a URI.
  const int status = sqlite3_open_v2(std::filesystem::absolute(file).c_str(), &opened, flags, nullptr);
  connection_.reset(opened);
  if (status != SQLITE_OK) fail(opened);
  sqlite3_busy_timeout(opened, lock_wait_ms);
}

void database::execute(const std::string& script) {
  if (sqlite3_exec(connection_.get(), script.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
    fail(connection_.get());
  }
}

sqlite3_stmt* database::prepared(const char* sql) {
  auto& statement = statements_[sql];
  if (!statement) {
    sqlite3_stmt* fresh = nullptr;
    if (sqlite3_prepare_v3(connection_.get(), sql, -1, SQLITE_PREPARE_PERSISTENT, &fresh, nullptr) !=
        SQLITE_OK) {
      fail(connection_.get());
    }
    statement.reset(fresh);
  }
  return statement.get();
}

std::int64_t database::last_inserted_row() const {
  return sqlite3_last_insert_rowid(connection_.get());
}

std::int64_t database::total_changes() const {
  return sqlite3_total_changes64(connection_.get());
}

void database::roll_back() noexcept {
  // After some errors SQLite has rolled back by itself.
  if (sqlite3_get_autocommit(connection_.get()) == 0) {
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
  }
}

}  // namespace holdfast::sqlite
