#pragma once

#include <filesystem>
#include <functional>
#include <map>

#include "holdfast/persistence/sql/connection.hpp"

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

  [[nodiscard]] bool is_failed_sync() const;

private:
  int code_;
};

/// A connection to a SQLite file. It throws `error`.
class database final : public sql::connection {
public:
  enum class access : std::uint8_t { read, write, create };

  /// With an empty path, the database is in memory.
  database(const std::filesystem::path& file, access mode);

  void execute(const std::string& script) override;
  void begin(purpose mode) override;
  void commit() override;
  void roll_back() noexcept override;
  int schema_version() override;
  void set_schema_version(int version) override;
  engine kind() const override { return engine::sqlite; }
  bool shows_unconfirmed_commits() const override { return false; }
  void stay_connected() override {}
  std::optional<instant> server_time() override { return std::nullopt; }
  std::int64_t generation() const override { return 0; }
  std::unique_ptr<sql::row_source> start(std::string_view statement,
                                         std::span<const sql::cell> parameters) override;
  std::unique_ptr<sql::row_source> start_for(std::string_view statement, const sql::table& given) override;

  [[nodiscard]] std::int64_t last_inserted_row() const;

  /// Replaces the automatic checkpoints. `listener` gets the log's length in pages, and must not throw.
  void after_each_commit(std::function<void(int)> listener);

  /// Syncs the database's own file. Closing a second descriptor for it would drop SQLite's locks.
  void sync();

private:
  struct closer {
    void operator()(sqlite3* opened) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  using statement_ptr = std::unique_ptr<sqlite3_stmt, closer>;

  /// Only a statement that takes a table has the second form.
  struct prepared {
    statement_ptr one_row;
    statement_ptr many_rows;
  };

  [[nodiscard]] statement_ptr prepare(std::string_view statement);

  std::unique_ptr<sqlite3, closer> handle_;
  std::map<std::string, prepared, std::less<>> statements_;
  std::function<void(int)> commit_listener_;
};

}  // namespace holdfast::sqlite
