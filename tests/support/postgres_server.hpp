#pragma once

#include "holdfast/persistence/postgres/session.hpp"
#include "support/program.hpp"

namespace holdfast::testing {

/// A PostgreSQL server of the test's own, on loopback. Its database `shop` belongs to a role that is no
/// superuser.
class postgres_server {
public:
  struct standby_of {
    postgres_server& primary;
  };

  postgres_server();

  /// Returns once the primary waits for this one at every commit.
  explicit postgres_server(standby_of wish);

  postgres_server(const postgres_server&) = delete;
  postgres_server& operator=(const postgres_server&) = delete;
  ~postgres_server() { crash(); }

  void start();

  /// Ends it without a checkpoint, or a word to its clients.
  void crash();

  [[nodiscard]] std::string host() const { return "127.0.0.1:" + port_; }
  [[nodiscard]] std::string url() const { return "postgresql://shop@" + host() + "/shop"; }
  [[nodiscard]] std::unique_ptr<postgres::session> connect() const;

  /// As the superuser.
  [[nodiscard]] finished_run administer(const std::string& statement) const;

private:
  [[nodiscard]] std::vector<std::string> tool(const char* name,
                                              const std::vector<std::string>& arguments) const;
  [[nodiscard]] std::string data() const { return folder_.path() / "data"; }

  cli::temporary_folder folder_;
  std::string port_;
  std::optional<child_process> process_;
};

}  // namespace holdfast::testing
