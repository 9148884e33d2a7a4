#include <catch2/catch.hpp>

#include "support/paper_shop.hpp"

namespace holdfast::testing {
namespace {

reserve by(customer_id customer, reserve request) {
  request.customer = std::move(customer);
  return request;
}

TEST_CASE("a sale admits new reservations only in its window") {
  paper_shop shop;
  shop(receive("A", 2));
  shop.add_sale(
      {.name = "launch", .sku = "A", .opens_at = opening_time + 1min, .closes_at = opening_time + 2min});
  CHECK(outcome(shop(buy("o1", "A", 3))) == "sale_not_open");
  shop.now += 1min;
  CHECK(outcome(shop(buy("o1", "A"))) == "ordered");
  shop.now += 1min;
  CHECK(outcome(shop(buy("o2", "A"))) == "sale_closed");
  CHECK(outcome(shop(buy("o1", "A"))) == "ordered");

  SECTION("a late payment ignores the window") {
    shop.now += 1h;
    CHECK(outcome(shop(pay{"o1"})) == "paid");
  }
}

TEST_CASE("a sale on one channel leaves the others alone") {
  paper_shop shop;
  shop(receive("A", 2));
  shop.add_sale({.name = "stream", .sku = "A", .channel = "live", .per_customer = 1});
  CHECK(outcome(shop(reserve{.id = "o1", .lines = {{"A", 1}}, .channel = "live"})) == "invalid");
  CHECK(outcome(shop(reserve{.id = "o1", .lines = {{"A", 2}}, .channel = "web"})) == "ordered");
}

TEST_CASE("a cap holds over all of a customer's reservations and warehouses") {
  paper_shop shop;
  shop(receive("A", 1, "east"));
  shop(receive("A", 9, "west"));
  shop.add_sale({.name = "launch", .sku = "A", .per_customer = 3});
  REQUIRE(outcome(shop(by("u1", {"o1", {{"A", 1, "east"}, {"A", 1, "west"}}}))) == "ordered");
  CHECK(outcome(shop(by("u1", buy("o2", "A", 2)))) == "limit_reached");
  CHECK(outcome(shop(by("u2", buy("o3", "A", 3)))) == "ordered");

  SECTION("shipped units still count") {
    shop(pay{"o1"});
    shop(ship{"o1"});
    CHECK(outcome(shop(by("u1", buy("o2", "A", 2)))) == "limit_reached");
  }
  SECTION("cancelling gives the allowance back") {
    shop(cancel{"o1"});
    CHECK(outcome(shop(by("u1", buy("o2", "A", 3)))) == "ordered");
  }
  SECTION("so does expiry, and a late payment over the cap is a refund") {
    shop.now += 1h;
    shop(read_reservation{"o1"});
    CHECK(outcome(shop(by("u1", buy("o2", "A", 2)))) == "ordered");
    CHECK(outcome(shop(pay{"o1"})) == "refund_due");
  }
}

}  // namespace
}  // namespace holdfast::testing
