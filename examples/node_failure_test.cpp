// A test of your own that makes a node fail in the middle of a sale. Link holdfast::testing.

#include <catch2/catch.hpp>
#include <holdfast/testing.hpp>
#include <spdlog/spdlog.h>

namespace {

using namespace holdfast;
using namespace std::chrono_literals;
using testing::simulated_cluster;

reserve order_of(std::size_t buyer) {
  return {.id = "SO-" + std::to_string(buyer), .lines = {{"SNEAKER", 1}}};
}

}  // namespace

TEST_CASE("60 buyers get exactly 40 sneakers, whatever happens to a node") {
  // At "info", the nodes tell what happens to them.
  spdlog::set_level(spdlog::level::off);
  const std::uint64_t seed = GENERATE(1, 2);
  simulated_cluster cluster{3, seed};
  cluster.insist(adjust{.id = "PO-1", .sku = "SNEAKER", .delta = 40});

  std::vector<simulated_cluster::ticket> first_tries;
  for (std::size_t buyer = 0; buyer < 60; ++buyer) {
    first_tries.push_back(cluster.send(buyer % 3, order_of(buyer)));
    cluster.run_for(1ms);
  }

  // The last orders are still on their way.
  SECTION("it is killed") {
    cluster.kill(1);
  }
  SECTION("it dies between a commit and its answers") {
    cluster.kill_after_next_commit(1);
  }
  SECTION("it loses power") {
    cluster.cut_power(1);
  }
  SECTION("it is stopped") {
    cluster.stop(1);
  }
  SECTION("it freezes") {
    cluster.freeze(1, 5s);
  }
  SECTION("it is cut off") {
    cluster.cut_off(1, 5s);
  }

  int winners = 0;
  for (std::size_t buyer = 0; buyer < first_tries.size(); ++buyer) {
    const std::optional<answer> first = cluster.await(first_tries[buyer]);
    // Sending the same order again is always safe, and tells what became of it.
    const bool has_won = std::holds_alternative<receipt>(cluster.insist(order_of(buyer)));
    if (first && std::holds_alternative<receipt>(*first)) CHECK(has_won);
    winners += has_won ? 1 : 0;
  }

  CHECK(winners == 40);
  CHECK(std::get<stock_report>(cluster.insist(read_stock{"SNEAKER"})).total.ordered == 40);
  CHECK(cluster.audit().empty());
}
