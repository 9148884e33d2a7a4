#include <catch2/catch.hpp>

#include "support/random_commands.hpp"
#include "support/simulated_node.hpp"

namespace holdfast::testing {
namespace {

TEST_CASE("passes under heavy traffic raise no false alarm, and nobody is told busy") {
  const std::uint64_t seed = GENERATE(range(1U, 31U));
  CAPTURE(seed);
  simulated_node shop{{}, seed};
  random_commands mix{seed, seed % 2 == 0 ? themes::all() : themes{}};
  std::vector<simulated_node::ticket> sent;
  std::vector<simulated_node::ticket> passes;
  for (int count = 0; count < 400; ++count) {
    sent.push_back(shop.send(mix.next()));
    shop.step(mix.below(12));
    if (mix.below(25) == 0) shop.wait(millis{mix.below(150)});
    if (mix.below(5) == 0) passes.push_back(shop.send(reconcile{}));
  }
  for (const auto each : passes) REQUIRE(std::get<reconciliation>(shop.await(each)).differences.empty());
  CHECK_FALSE(shop.tally(sent).contains("busy"));
}

}  // namespace
}  // namespace holdfast::testing
