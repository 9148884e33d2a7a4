// Embeds a node, sells through its actor handle, and opens both listeners on the same handle.
//
//     example_embed DATA_FOLDER [--serve]
//
// Run it twice on one folder: every command is a retry the second time, and nothing moves.

#include <cstdio>
#include <cstdlib>
#include <exception>

#include "ask.hpp"

namespace {

void run(const holdfast::settings& options, bool keeps_serving) {
  holdfast::actor_config config;
  caf::actor_system system{config};
  const holdfast::node node{system, options};
  const holdfast::node_handle& shop = node.handle();

  caf::scoped_actor self{system};
  show("receive 3 mugs", ask(self, shop, holdfast::adjust{.id = "PO-1", .sku = "MUG", .delta = 3}));
  show("SO-1 wants 2", ask(self, shop, holdfast::reserve{.id = "SO-1", .lines = {{"MUG", 2}}}));
  show("SO-2 wants 2", ask(self, shop, holdfast::reserve{.id = "SO-2", .lines = {{"MUG", 2}}}));
  show("SO-1 is paid for", ask(self, shop, holdfast::pay{"SO-1"}));
  show("SO-1 ships", ask(self, shop, holdfast::ship{"SO-1"}));
  show("mugs", ask(self, shop, holdfast::read_stock{"MUG"}));

  // Declared after the node, so that they close before it stops.
  holdfast::listeners listeners{options};
  listeners.open(shop);
  if (!keeps_serving) return;
  fmt::print(
      "Try these, then press Enter:\n  curl http://{}/v1/reservations/SO-1\n  redis-cli -p {} HF.SELLABLE "
      "MUG\n",
      to_text(listeners.http()), listeners.resp().port);
  std::fflush(stdout);
  std::getchar();
}

}  // namespace

int main(int count, char** arguments) {
  if (count < 2) {
    std::fputs("usage: example_embed DATA_FOLDER [--serve]\n", stderr);
    return EXIT_FAILURE;
  }
  try {
    run({.data = arguments[1], .http = {"127.0.0.1", 0}, .resp = {"127.0.0.1", 0}}, count > 2);
    return EXIT_SUCCESS;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return EXIT_FAILURE;
  }
}
