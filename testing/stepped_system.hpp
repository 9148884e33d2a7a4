#pragma once

#include <caf/all.hpp>
#include <caf/scheduler/test_coordinator.hpp>

namespace holdfast::testing {

/// An actor system without threads, on a clock of its own. Its actors must have ended before it does.
struct stepped_system {
  struct test_config : caf::actor_system_config {
    test_config() { set("scheduler.policy", caf::atom("testing")); }
  };

  stepped_system() = default;
  stepped_system(const stepped_system&) = delete;
  stepped_system& operator=(const stepped_system&) = delete;
  ~stepped_system() { scheduler.clock().cancel_all(); }

  /// Gives one message to one of the actors that have mail.
  void run_actor(std::size_t choice) {
    std::swap(scheduler.jobs.front(), scheduler.jobs.at(choice));
    scheduler.run_once();
  }

  test_config config;
  caf::actor_system system{config};
  caf::scheduler::test_coordinator& scheduler =
      dynamic_cast<caf::scheduler::test_coordinator&>(system.scheduler());
};

}  // namespace holdfast::testing
