#pragma once

#include <functional>

#include "holdfast/persistence/sql/connection.hpp"
#include "holdfast/testing/fault.hpp"
#include "holdfast/testing/standby.hpp"

namespace holdfast::testing {

/// One node's connection to the database that all share, which behaves as a server would. A call to the
/// ledger runs whole in one step, so transactions take turns as they do under a server's locks.
class flaky_connection final : public sql::connection {
public:
  /// `on_commit` is called whenever a commit ends, with the fault that struck it.
  flaky_connection(sql::connection& shared, const timeline& time, standby& replica,
                   std::function<void(std::optional<fault>)> on_commit)
      : shared_(shared), standby_(replica), time_(time), on_commit_(std::move(on_commit)) {}

  bool write_if(std::string_view guard, std::span<const sql::cell> parameters, std::string_view insert,
                const sql::table& given) override {
    standby_.before_append(given.height() > 0);
    const bool is_written = connection::write_if(guard, parameters, insert, given);
    standby_.before_append(false);
    return is_written;
  }

  void commit() override {
    if (standby_.swallows_commit()) throw sql::in_doubt{"the standby is away"};
    const std::optional<fault> strikes = std::exchange(next_commit, std::nullopt);
    strikes == fault::commit_refused || strikes == fault::commit_unknown_and_lost ? shared_.roll_back()
                                                                                  : shared_.commit();
    on_commit_(strikes);
    if (strikes == fault::commit_refused) throw storage_error{"the commit was refused"};
    if (strikes == fault::commit_unknown_and_lost || strikes == fault::commit_unknown_but_stored) {
      is_broken_ = true;
      throw sql::in_doubt{"the connection broke"};
    }
  }

  void execute(const std::string& script) override { reach().execute(script); }
  void begin(purpose mode) override { reach().begin(mode); }
  void roll_back() noexcept override { shared_.roll_back(); }
  int schema_version() override { return reach().schema_version(); }
  void set_schema_version(int version) override { reach().set_schema_version(version); }
  std::int64_t generation() const override { return generation_; }

  engine kind() const override { return shared_.kind(); }
  bool shows_unconfirmed_commits() const override { return true; }
  void stay_connected() override { reach(); }

  std::optional<instant> server_time() override {
    reach();
    return time_.now;
  }

  std::unique_ptr<sql::row_source> start(std::string_view statement,
                                         std::span<const sql::cell> parameters) override {
    return reach().start(statement, parameters);
  }

  std::unique_ptr<sql::row_source> start_for(std::string_view statement, const sql::table& given) override {
    return reach().start_for(statement, given);
  }

  void break_until(instant back_at) {
    is_broken_ = true;
    back_at_ = back_at;
  }

  std::optional<fault> next_commit;

private:
  sql::connection& reach() {
    if (time_.now < back_at_) throw storage_error{"the database is away"};
    const bool has_failed_over = std::exchange(failovers_seen_, standby_.failovers()) != standby_.failovers();
    if (std::exchange(is_broken_, false) || has_failed_over) ++generation_;
    return shared_;
  }

  sql::connection& shared_;
  standby& standby_;
  const timeline& time_;
  std::function<void(std::optional<fault>)> on_commit_;
  instant back_at_;
  bool is_broken_ = false;
  std::int64_t generation_ = 0;
  std::int64_t failovers_seen_ = 0;
};

}  // namespace holdfast::testing
