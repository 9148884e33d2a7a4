#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <unistd.h>

#include "holdfast/cli/logging.hpp"
#include "holdfast/cli/server.hpp"
#include "holdfast/cli/setting_warnings.hpp"
#include "holdfast/cli/subcommands.hpp"

namespace holdfast::cli {
namespace {

/// For the ledger, the index and their logs, and for telling clients that the listeners are full.
constexpr rlim_t spare_descriptors = 640;

/// Clients must not be able to use up the descriptors that the ledger needs.
std::int64_t affordable_connections(std::int64_t wanted) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  getrlimit(RLIMIT_NOFILE, &files);
  const rlim_t for_clients = files.rlim_cur - std::min(spare_descriptors, files.rlim_cur / 2);
  const auto affordable = static_cast<std::int64_t>(for_clients / 2);
  if (affordable >= wanted) return wanted;
  spdlog::warn("the limit of {} open files allows {} connections a listener, not {}", files.rlim_cur,
               affordable, wanted);
  return affordable;
}

std::string announcement_of(const endpoint& listener) {
  return listener.is_off() ? "off" : "on " + to_text(listener);
}

sigset_t set_of(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

/// At SIGTERM or SIGINT, it sets `is_ending` and wakes the main thread. A second signal then ends the process
/// at once, as does the end of `grace`, since a ledger that hangs would keep it for ever. Neither loses
/// anything that was answered.
void watch_for_ending(std::chrono::seconds grace, std::shared_ptr<std::atomic<bool>> is_ending) {
  std::thread{[grace, is_ending = std::move(is_ending)] {
    const sigset_t endings = set_of({SIGTERM, SIGINT});
    int received = 0;
    sigwait(&endings, &received);
    spdlog::info("finishing the requests in flight");
    *is_ending = true;
    ::kill(::getpid(), SIGHUP);
    const timespec patience{grace.count()};
    // A process that is paused and continued has its wait interrupted.
    if (TEMP_FAILURE_RETRY(sigtimedwait(&endings, nullptr, &patience)) < 0)
      spdlog::error("stopping without the ledger, which does not answer");
    std::_Exit(EXIT_FAILURE);
  }}.detach();
}

void reload(server& running, const setting_sources& sources) {
  try {
    const settings renewed = load_settings(sources);
    running.reload(renewed);
    spdlog::info("reloaded {} keys, {} callbacks and the certificates", renewed.keys.size(),
                 renewed.callbacks.size());
  } catch (const std::runtime_error& failure) {
    spdlog::error("cannot reload, and keeping the keys as they are: {}", failure.what());
  }
}

}  // namespace

int run_serve(const setting_sources& sources) {
  // Blocked before any thread starts, so that they come only where they are waited for.
  const sigset_t awaited = set_of({SIGTERM, SIGINT, SIGHUP});
  pthread_sigmask(SIG_BLOCK, &awaited, nullptr);

  reviewed_settings reviewed = review_settings(sources);
  settings& options = reviewed.values;
  start_logging(options.log_format, options.log_level);
  reviewed.log_warnings();
  options.limits.connections = affordable_connections(options.limits.connections);

  const auto is_ending = std::make_shared<std::atomic<bool>>();
  watch_for_ending(
      std::chrono::ceil<std::chrono::seconds>(3 * options.limits.patience(true) + options.peers.lease()),
      is_ending);
  if (options.ledger) spdlog::info("opening the ledger in PostgreSQL");
  {
    server running{options};
    spdlog::info("serving {}{}: HTTP {}, Redis protocol {}",
                 options.ledger ? "the ledger in PostgreSQL" : options.data.string(),
                 options.tls.is_set() ? " with TLS" : "", announcement_of(running.http()),
                 announcement_of(running.resp()));
    const sigset_t hang_up = set_of({SIGHUP});
    for (int received = 0; sigwait(&hang_up, &received) == 0 && !*is_ending;) reload(running, sources);
  }
  spdlog::info("stopped");
  return EXIT_SUCCESS;
}

}  // namespace holdfast::cli
