#include <catch2/catch.hpp>

#include "support/paper_shop.hpp"

namespace holdfast::testing {
namespace {

reserve paid_for(units quantity) {
  return {.id = "o", .lines = {{"A", quantity}}, .state = hold_state::paid, .customer = "u"};
}

TEST_CASE("a count from before a shipment has not found its voided parcel, whatever its clock said") {
  paper_shop shop;
  shop(count_stock{"c", "A", 5, "main", opening_time + GENERATE(0ms, 60'000ms)});
  shop(paid_for(2));
  shop(ship{"o"});
  CHECK(outcome(shop(unship{"o", {"void"}})) == "paid");
  CHECK(shop.stock("A").on_hand == 5);
}

TEST_CASE("a count from while a voided parcel was out takes it as never gone") {
  paper_shop shop;
  shop(receive("A", 5));
  shop(paid_for(2));
  shop.now += 1min;
  shop(ship{"o"});
  shop.now += 2min;
  shop(unship{"o", {"void"}});
  CHECK(figures(shop(count_stock{"c", "A", 5, "main", shop.now - 1min})).on_hand == 5);
}

TEST_CASE("a voided parcel that is then cancelled gives the allowance back") {
  paper_shop shop;
  shop(receive("A", 5));
  shop.add_sale({.name = "drop", .sku = "A", .per_customer = 2});
  shop(paid_for(2));
  shop(ship{"o"});
  shop(return_goods{"o", {"r", {{"A", 1}}}});
  CHECK(outcome(shop(unship{"o", {"void", {{"A", 2}}}})) == "too_many");
  CHECK(held(shop(unship{"o", {"void"}})) == "A@main:1");
  shop(cancel{"o", true});
  CHECK(outcome(shop(reserve{.id = "two", .lines = {{"A", 2}}, .customer = "u"})) == "limit_reached");
  CHECK(outcome(shop(reserve{.id = "one", .lines = {{"A", 1}}, .customer = "u"})) == "ordered");
}

TEST_CASE("the id of a whole shipment is no step's until a parcel is voided") {
  paper_shop shop;
  shop(receive("A", 5));
  shop(paid_for(2));
  const ship first{.id = "o", .parcel = "1"};
  shop(first);
  SECTION("before") {
    CHECK(outcome(shop(return_goods{"o", {"1", {{"A", 1}}}})) == "shipped");
  }
  SECTION("after") {
    shop(unship{"o", {"void"}});
    CHECK(outcome(shop(first)) == "paid");
    CHECK(outcome(shop(edit{"o", {"1", {{"A", 1}}}})) == "id_reused");
  }
}

TEST_CASE("a write-off that the count saw only ends the hold") {
  paper_shop shop;
  shop(receive("A", 3));
  shop(paid_for(1));
  shop.now += 1min;
  shop(count_stock{"c", "A", 2});
  shop(cancel{.id = "o", .refund = true, .restock = false, .at = shop.now - 1s});
  CHECK(shop.stock("A").on_hand == 2);
  CHECK(shop.stock("A").available == 2);
}

TEST_CASE("an edit gives up the missing unit, unless it names that warehouse") {
  paper_shop shop;
  shop(receive("A", 2, "east"));
  shop(receive("A", 2, "west"));
  shop(paid_for(4));
  shop(count_stock{"c", "A", 1, "east"});
  SECTION("unnamed") {
    CHECK(held(shop(edit{"o", {"e", {{"A", 3}}}})) == "A@east:1 A@west:2");
  }
  SECTION("named") {
    CHECK(held(shop(edit{"o", {"e", {{"A", 1}, {"A", 2, "east"}}}})) == "A@east:2 A@west:1");
  }
}

TEST_CASE("a refused transfer says what stands in the way") {
  paper_shop shop;
  shop(receive("A", 10));
  shop(paid_for(1));
  shop(fresh({.sku = "A", .safety = 2, .quotas = {{kept("web", 3)}}}));
  CHECK(std::get<problem>(shop(transfer_stock{"t", "A", 5, "main", "store"})).detail ==
        "cannot move 5 of 'A': 'main' has 10 on hand, 1 of them held for reservations, 2 of them kept as "
        "safety stock, 3 of them in quotas");
}

}  // namespace
}  // namespace holdfast::testing
