#include <csignal>
#include <cstdlib>
#include <future>
#include <thread>

#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include "holdfast/cli/server.hpp"
#include "holdfast/cli/subcommands.hpp"

namespace holdfast::cli {
namespace {

/// For the ledger, the index and their logs, and for telling clients that the doors are full.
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
  spdlog::warn("the limit of {} open files allows {} connections a door, not {}", files.rlim_cur, affordable,
               wanted);
  return affordable;
}

/// Comes true at SIGTERM or SIGINT. A second signal then ends the process at once, as does the end of
/// `grace`, since a ledger that hangs would keep it for ever. Neither loses anything that was answered.
std::future<void> watch_for_ending(std::chrono::seconds grace) {
  // Blocked before any thread starts, so that only the watcher receives them.
  sigset_t endings;
  sigemptyset(&endings);
  sigaddset(&endings, SIGTERM);
  sigaddset(&endings, SIGINT);
  pthread_sigmask(SIG_BLOCK, &endings, nullptr);

  std::promise<void> asked;
  std::future<void> ending = asked.get_future();
  std::thread{[endings, grace, asked = std::move(asked)]() mutable {
    int received = 0;
    sigwait(&endings, &received);
    spdlog::info("finishing the requests in flight");
    asked.set_value();
    const timespec patience{grace.count()};
    if (sigtimedwait(&endings, nullptr, &patience) < 0)
      spdlog::error("stopping without the ledger, which does not answer");
    std::_Exit(EXIT_FAILURE);
  }}.detach();
  return ending;
}

}  // namespace

int run_serve(settings options) {
  spdlog::set_level(spdlog::level::from_str(options.log_level));
  options.limits.connections = affordable_connections(options.limits.connections);

  const std::future<void> ending = watch_for_ending(
      std::chrono::ceil<std::chrono::seconds>(3 * options.limits.patience(true) + options.peers.lease()));
  if (options.ledger) spdlog::info("opening the ledger in PostgreSQL");
  {
    const server running{options};
    spdlog::info("serving {}: HTTP on {}, Redis protocol on {}",
                 options.ledger ? "the ledger in PostgreSQL" : options.data.string(), to_text(running.http()),
                 to_text(running.resp()));
    ending.wait();
  }
  spdlog::info("stopped");
  return EXIT_SUCCESS;
}

}  // namespace holdfast::cli
