#include "support/postgres_server.hpp"

#include <csignal>

#include <unistd.h>

#include "support/relay.hpp"

namespace holdfast::testing {
namespace {

void require_success(const finished_run& run) {
  if (run.status != 0) throw std::runtime_error{"cannot set PostgreSQL up: " + run.output};
}

}  // namespace

postgres_server::postgres_server() : port_(std::to_string(unused_endpoint().port)) {
  // With a locale that does not sort as bytes do, like most real databases.
  require_success(run_to_end(
      tool("initdb", {"--no-sync", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C",
                      "--locale-provider=icu", "--icu-locale=en", "--wal-segsize=1", data()})));
  start();
  require_success(administer("CREATE ROLE shop LOGIN"));
  require_success(administer("CREATE DATABASE shop OWNER shop"));
}

postgres_server::postgres_server(standby_of wish) : port_(std::to_string(unused_endpoint().port)) {
  require_success(
      run_to_end(tool("pg_basebackup", {"--no-sync", "--write-recovery-conf", "--checkpoint=fast", "--pgdata",
                                        data(), "--dbname=postgresql://postgres@" + wish.primary.host()})));
  start();
  require_success(wish.primary.administer("ALTER SYSTEM SET synchronous_standby_names = '*'"));
  require_success(wish.primary.administer("SELECT pg_reload_conf()"));
  wait_until(
      [&] {
        return wish.primary.administer("SELECT sync_state FROM pg_stat_replication").output == "sync\n";
      },
      "the standby is synchronous");
}

std::vector<std::string> postgres_server::tool(const char* name,
                                               const std::vector<std::string>& arguments) const {
  std::vector<std::string> words;
  // PostgreSQL refuses to run as root.
  if (::geteuid() == 0) {
    require_success(run_to_end({"chown", "postgres", folder_.path()}));
    words = {"setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups", "--pdeathsig=QUIT"};
  }
  words.insert(words.end(), {"env", "--chdir=/", fmt::format("{}/{}", HOLDFAST_POSTGRES_TOOLS, name)});
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

void postgres_server::start() {
  // No test cuts this machine's power, so nothing needs to reach the disk.
  process_.emplace(tool(
      "postgres", {"-D", data(), "-p", port_, "--listen_addresses=127.0.0.1",
                   "--unix_socket_directories=", "--shared_buffers=16MB", "--fsync=off", "--lc_messages=C"}));
  wait_until(
      [&] {
        if (!process_->is_running())
          throw std::runtime_error{"PostgreSQL did not start: " + process_->output()};
        return process_->output().find("is ready to accept") != std::string::npos;
      },
      "PostgreSQL is ready");
}

void postgres_server::crash() {
  if (!process_) return;
  process_->signal(SIGQUIT);
  process_->wait();
  process_.reset();
}

std::unique_ptr<postgres::session> postgres_server::connect() const {
  return std::make_unique<postgres::session>(postgres::session_options{url(), "test"});
}

finished_run postgres_server::administer(const std::string& statement) const {
  return run_to_end(tool("psql", {"--no-psqlrc", "--tuples-only", "--no-align", "--command", statement,
                                  "postgresql://postgres@" + host() + "/postgres"}));
}

}  // namespace holdfast::testing
