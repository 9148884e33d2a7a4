#pragma once

#include <map>

#include "holdfast/persistence/sql/connection.hpp"

struct pg_conn;
struct pg_result;

namespace holdfast::postgres {

struct parameter_list;

struct session_options {
  /// A libpq URL, which may name several hosts. It never reaches a log or an error.
  std::string url;
  /// Shown in `pg_stat_activity`.
  std::string label = "holdfast";
  /// A writer that keeps the others waiting for this long, without a word to the server, is thrown out.
  millis silence{1'000};
};

/// A connection to whichever of the URL's hosts takes writes. Between transactions it reconnects by itself.
class session final : public sql::connection {
public:
  /// Connects at once.
  explicit session(session_options options);
  session(const session&) = delete;
  session& operator=(const session&) = delete;
  ~session() override = default;

  void execute(const std::string& script) override;
  void begin(purpose mode) override;
  void commit() override;
  void roll_back() noexcept override;
  int schema_version() override;
  void set_schema_version(int version) override;
  engine kind() const override { return engine::postgres; }
  bool shows_unconfirmed_commits() const override { return true; }
  bool write_if(std::string_view guard, std::span<const sql::cell> parameters, std::string_view insert,
                const sql::table& given) override;
  void stay_connected() override;
  std::optional<instant> server_time() override;
  std::int64_t generation() const override { return generation_; }
  std::unique_ptr<sql::row_source> start(std::string_view statement,
                                         std::span<const sql::cell> parameters) override;
  std::unique_ptr<sql::row_source> start_for(std::string_view statement, const sql::table& given) override;

private:
  struct closer {
    void operator()(pg_conn* link) const;
  };

  void connect();
  void check(const pg_result* result) const;
  void check_confirmed() const;
  void send(const std::string& script);
  [[nodiscard]] bool try_begin_writing(purpose mode);
  [[nodiscard]] const std::string& prepare(std::string_view statement, const parameter_list& parameters,
                                           std::size_t first_array);
  [[nodiscard]] pg_result* run_prepared(const std::string& label, const parameter_list& parameters);
  [[nodiscard]] std::unique_ptr<sql::row_source> call(std::string_view statement,
                                                      const parameter_list& parameters);

  session_options options_;
  std::unique_ptr<pg_conn, closer> link_;
  /// The server's name for each statement that it has prepared.
  std::map<std::string, std::string, std::less<>> statements_;
  std::int64_t generation_ = 0;
  bool is_in_transaction_ = false;
  std::optional<std::string> warning_;
};

}  // namespace holdfast::postgres
