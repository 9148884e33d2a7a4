#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/domain/names.hpp"
#include "holdfast/domain/time.hpp"
#include "holdfast/persistence/storage_error.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace holdfast::sqlite {

class error : public storage_error {
public:
  error(const std::string& message, int code) : storage_error(message), code_(code) {}

  /// Whether the file is not what SQLite wrote.
  [[nodiscard]] bool is_damage() const;

  /// Whether a write did not happen in full. A COMMIT that fails so has no whole commit frame in the log.
  [[nodiscard]] bool is_incomplete_write() const;

private:
  int code_;
};

struct blob {
  std::string_view bytes;
};

template <class Value>
concept stored_as_integer = std::integral<Value> || std::is_enum_v<Value>;

/// One execution of a prepared statement. Bound text is not copied, so it must outlive this.
class cursor {
public:
  explicit cursor(sqlite3_stmt* statement) : statement_(statement) {}

  template <class... Values>
  void bind(const Values&... values) {
    (bind_one(values), ...);
  }

  /// Steps to the next row, if there is one.
  bool next();

  /// Reads the current row's columns in order. Views last until the next step.
  template <class... Values>
  void read(Values&... values) {
    (read_one(values), ...);
  }

  template <class Value>
  [[nodiscard]] Value read() {
    Value value{};
    read_one(value);
    return value;
  }

private:
  struct resetter {
    void operator()(sqlite3_stmt* statement) const;
  };

  void bind_integer(std::int64_t value);
  void bind_one(std::nullopt_t null);
  void bind_one(std::string_view value);
  void bind_one(blob value);
  void bind_one(stored_as_integer auto value) { bind_integer(static_cast<std::int64_t>(value)); }
  void bind_one(instant value) { bind_integer(value.time_since_epoch().count()); }

  template <class Tag>
  void bind_one(const name<Tag>& value) {
    bind_one(std::string_view{value.text()});
  }

  template <class Value>
  void bind_one(const std::optional<Value>& value) {
    value ? bind_one(*value) : bind_one(std::nullopt);
  }

  std::int64_t read_integer();
  bool skip_null();
  void read_one(std::string_view& value);
  void read_one(std::string& value) { value = read<std::string_view>(); }
  void read_one(instant& value) { value = instant{millis{read_integer()}}; }

  template <stored_as_integer Value>
  void read_one(Value& value) {
    value = static_cast<Value>(read_integer());
  }

  template <class Tag>
  void read_one(name<Tag>& value) {
    value = read<std::string_view>();
  }

  template <class Value>
  void read_one(std::optional<Value>& value) {
    skip_null() ? value.reset() : read_one(value.emplace());
  }

  std::unique_ptr<sqlite3_stmt, resetter> statement_;
  int parameter_ = 0;
  int column_ = 0;
};

/// A connection, for one thread at a time. Everything throws `error`.
class database {
public:
  enum class access : std::uint8_t { read, write, create };

  database(const std::filesystem::path& file, access mode);

  /// Runs statements that take no parameters.
  void execute(const std::string& script);

  /// The statement is prepared once and found again by the address of `sql`, which must be static.
  template <class... Values>
  [[nodiscard]] cursor query(const char* sql, const Values&... values) {
    cursor rows{prepared(sql)};
    rows.bind(values...);
    return rows;
  }

  template <class... Values>
  void run(const char* sql, const Values&... values) {
    query(sql, values...).next();
  }

  /// The first column of the first row, unless there is no row or it is NULL.
  template <class Result, class... Values>
  [[nodiscard]] std::optional<Result> value(const char* sql, const Values&... values) {
    cursor rows = query(sql, values...);
    return rows.next() ? rows.read<std::optional<Result>>() : std::nullopt;
  }

  [[nodiscard]] std::int64_t last_inserted_row() const;

  /// Counts every row that this connection has inserted, updated or deleted.
  [[nodiscard]] std::int64_t total_changes() const;

  void roll_back() noexcept;

private:
  struct closer {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  sqlite3_stmt* prepared(const char* sql);

  std::unique_ptr<sqlite3, closer> connection_;
  boost::unordered_flat_map<const char*, std::unique_ptr<sqlite3_stmt, closer>> statements_;
};

/// Rolls back unless it is committed.
class transaction {
public:
  enum class kind : std::uint8_t { snapshot, write };

  transaction(database& db, kind mode) : db_(db) {
    db.run(mode == kind::write ? "BEGIN IMMEDIATE" : "BEGIN");
  }
  transaction(const transaction&) = delete;
  transaction& operator=(const transaction&) = delete;
  ~transaction() { db_.roll_back(); }

  void commit() { db_.run("COMMIT"); }

private:
  database& db_;
};

}  // namespace holdfast::sqlite
