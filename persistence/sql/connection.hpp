#pragma once

#include <array>

#include "holdfast/persistence/sql/cursor.hpp"
#include "holdfast/persistence/storage_error.hpp"

namespace holdfast::sql {

/// A commit failed in such a way that it may have been stored, or may yet be.
class in_doubt : public storage_error {
public:
  using storage_error::storage_error;
};

/// A connection to SQLite or PostgreSQL, for one thread at a time. The ledger's SQL is written once, in what
/// the two have in common. Everything throws `storage_error`.
class connection {
public:
  enum class purpose : std::uint8_t {
    /// Waits for nobody.
    snapshot,
    /// Such transactions take turns, each for its whole length.
    write,
    /// The same, and it also keeps `write_if` out.
    claim,
  };

  enum class engine : std::uint8_t { sqlite, postgres };

  virtual ~connection() = default;

  /// Parameters are `?` or `?1`. Their text must outlive the cursor.
  template <class... Values>
  [[nodiscard]] cursor query(std::string_view statement, const Values&... values) {
    return cursor{start(statement, std::array<cell, sizeof...(values)>{cell{values}...})};
  }

  template <class... Values>
  void run(std::string_view statement, const Values&... values) {
    query(statement, values...).next();
  }

  /// The first column of the first row, unless there is no row or it is NULL.
  template <class Result, class... Values>
  [[nodiscard]] std::optional<Result> value(std::string_view statement, const Values&... values) {
    cursor rows = query(statement, values...);
    return rows.next() ? rows.read<std::optional<Result>>() : std::nullopt;
  }

  /// In the statement, `?*` stands for `given` as a list of VALUES, whose columns are `column1` and so on.
  /// It may be run in parts, so the result is in no order. `given` must outlive the cursor.
  [[nodiscard]] cursor query_for(std::string_view statement, const table& given) {
    return cursor{given.height() == 0 ? nullptr : start_for(statement, given)};
  }

  void run_for(std::string_view statement, const table& given) { query_for(statement, given).next(); }

  /// Runs `guard`, an UPDATE of the table `fence`, and if that changed a row, `insert` for `given`. Returns
  /// whether it did. The two are one transaction, and on a server, one round trip. It never reconnects, and
  /// may throw `in_doubt`.
  [[nodiscard]] virtual bool write_if(std::string_view guard, std::span<const cell> parameters,
                                      std::string_view insert, const table& given);

  /// Runs statements that take no parameters. Column types and WITHOUT ROWID are as SQLite has them.
  virtual void execute(const std::string& script) = 0;

  virtual void begin(purpose mode) = 0;
  /// May throw `in_doubt`.
  virtual void commit() = 0;
  virtual void roll_back() noexcept = 0;

  /// 0 if the database has no ledger yet.
  [[nodiscard]] virtual int schema_version() = 0;
  virtual void set_schema_version(int version) = 0;

  [[nodiscard]] virtual engine kind() const = 0;

  /// Whether a reader may see a commit that a failover would still lose.
  [[nodiscard]] virtual bool shows_unconfirmed_commits() const = 0;

  /// Absent if the database runs in this process.
  [[nodiscard]] virtual std::optional<instant> server_time() = 0;

  /// Reconnects, if the connection has been lost and no transaction is open.
  virtual void stay_connected() = 0;

  /// Rises with each reconnect. The database may then be another server, with a shorter history.
  [[nodiscard]] virtual std::int64_t generation() const = 0;

  // For drivers, and what wraps them.
  [[nodiscard]] virtual std::unique_ptr<row_source> start(std::string_view statement,
                                                          std::span<const cell> parameters) = 0;
  [[nodiscard]] virtual std::unique_ptr<row_source> start_for(std::string_view statement,
                                                              const table& given) = 0;
};

/// Rolls back unless it is committed.
class transaction {
public:
  using kind = connection::purpose;

  transaction(connection& db, kind mode) : db_(db) { db.begin(mode); }
  transaction(const transaction&) = delete;
  transaction& operator=(const transaction&) = delete;
  ~transaction() { db_.roll_back(); }

  void commit() { db_.commit(); }

private:
  connection& db_;
};

inline bool connection::write_if(std::string_view guard, std::span<const cell> parameters,
                                 std::string_view insert, const table& given) {
  transaction writing{*this, purpose::write};
  if (!cursor{start(std::string{guard} + " RETURNING 1", parameters)}.next()) return false;
  run_for(insert, given);
  writing.commit();
  return true;
}

}  // namespace holdfast::sql
