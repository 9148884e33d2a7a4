// Joins a running cluster as a member, and sells through its own actor handle.
//
//     holdfast serve --config config/cluster/a.toml &
//     example_join_cluster config/cluster/b.toml

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <thread>

#include "ask.hpp"

namespace {

constexpr std::chrono::milliseconds retry_pause{50};

/// While partitions change hands, a command may have to be sent again. Its id makes that safe.
holdfast::answer insist(caf::scoped_actor& self, const holdfast::node_handle& shop,
                        const holdfast::command& request) {
  for (;; std::this_thread::sleep_for(retry_pause)) {
    holdfast::answer reply = ask(self, shop, request);
    const auto* refused = std::get_if<holdfast::problem>(&reply);
    if (refused == nullptr || holdfast::status_of(refused->code) != 503) return reply;
  }
}

void run(const holdfast::settings& options) {
  holdfast::actor_config config;
  caf::actor_system system{config};
  const holdfast::node node{system, options};
  caf::scoped_actor self{system};

  holdfast::node_status status;
  for (; !status.ready; std::this_thread::sleep_for(retry_pause))
    status = std::get<holdfast::node_status>(ask(self, node.handle(), holdfast::read_status{}));
  for (const holdfast::member_status& each : status.nodes)
    fmt::print("{} has {} partitions\n", each.name, each.partitions);

  // Each id goes to the coordinator that owns it, here or on another node.
  show("receive 3 lamps",
       insist(self, node.handle(), holdfast::adjust{.id = "PO-1", .sku = "LAMP", .delta = 3}));
  for (const char* id : {"SO-11", "SO-12", "SO-13", "SO-14"}) {
    show(id,
         insist(self, node.handle(),
                holdfast::reserve{.id = id, .lines = {{"LAMP", 1}}, .state = holdfast::hold_state::paid}));
  }
  // The node's destructor hands its partitions back.
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) {
    std::fputs("usage: example_join_cluster SETTINGS.toml\n", stderr);
    return EXIT_FAILURE;
  }
  try {
    run(holdfast::load_settings({.file = arguments[1], .variable = std::getenv}));
    return EXIT_SUCCESS;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return EXIT_FAILURE;
  }
}
