#include <catch2/catch.hpp>

#include "support/simulated_node.hpp"

namespace holdfast::testing {
namespace {

TEST_CASE("a kit can be ordered once its sold-out component has been taken out of it") {
  simulated_node shop;
  shop(receive("A", 5));
  shop(count_stock{"empty", "B", 0});
  shop(put_kit{{"SET", {{"A", 1}, {"B", 1}}}});
  REQUIRE(outcome(shop(buy("o1", "SET"))) == "sold_out");
  shop(put_kit{{"SET", {{"A", 1}}}});
  CHECK(held(shop(buy("o2", "SET"))) == "A@main:1");
}

TEST_CASE("a waiter's units are left out of sellable once, also in the commit that fills it") {
  simulated_node shop{{}, GENERATE(range(1U, 11U))};
  shop(count_stock{"empty", "A", 0});
  REQUIRE(outcome(shop(reserve{.id = "w", .lines = {{"A", 1}}, .wait = 1h})) == "waiting");
  const adjust restock = receive("A", 3);
  const std::array tries{shop.send(restock), shop.send(restock)};
  for (const simulated_node::ticket each : tries) CHECK(figures(shop.await(each)).sellable == 2);
}

TEST_CASE("the audit passes a pre-order in a stock that lacks held units") {
  simulated_node shop;
  shop(receive("A", 1));
  shop(buy("o", "A"));
  shop(count_stock{"lost", "A", 0});
  shop(set_delivery{"due", "A", "PO-1", 5});
  REQUIRE(outcome(shop(reserve{.id = "p", .lines = {{"A", 1}}, .preorder = true})) == "ordered");
  CHECK(shop.audit().empty());
}

}  // namespace
}  // namespace holdfast::testing
