#include <catch2/catch.hpp>

#include "support/simulated_node.hpp"

namespace holdfast::testing {
namespace {

TEST_CASE("a warehouse's definition voids what the buckets had been dealt") {
  simulated_node shop{{}, GENERATE(range(1U, 4U))};
  shop(receive("A", 5, "east"));
  shop(receive("A", 5, "west"));
  CHECK(held(shop(buy("o1", "A"))) == "A@east:1");
  shop(put_warehouse{{"east", false}});
  CHECK(held(shop(buy("o2", "A"))) == "A@west:1");
  CHECK(outcome(shop(buy("o3", "A", 5))) == "sold_out");
  shop(put_warehouse{{"east"}});
  CHECK(held(shop(buy("o3", "A", 5))) == "A@east:4 A@west:1");
  CHECK(std::get<reconciliation>(shop(reconcile{})).differences.empty());
}

TEST_CASE("a quarantine remembers that it has goods, when none of them is in memory") {
  simulated_node shop;
  shop(put_warehouse{{"desk", false}});
  shop(receive("A", 1, "desk"));
  shop(receive("B", 1, "desk"));
  shop(receive("A", -1, "desk"));
  shop.crash_and_restart();
  CHECK(outcome(shop(delete_warehouse{"desk"})) == "wrong_state");
  shop(receive("B", -1, "desk"));
  CHECK(outcome(shop(delete_warehouse{"desk"})) == "ok");
}

TEST_CASE("a repeated definition changes nothing, after a restart too") {
  simulated_node shop;
  shop(receive("A", 9));
  const put_kit first{{"SET", {{"A", 2}}}, "v1"};
  shop(first);
  shop(put_kit{{"SET", {{"A", 3}}}, "v2"});
  shop(put_warehouse{{"SET"}, "v1"});
  shop(delete_warehouse{"SET", "v2"});
  shop(put_warehouse{{"SET", false}});
  shop.crash_and_restart();
  CHECK(std::get<kit>(shop(first)).components.at(0).quantity == 3);
  CHECK(outcome(shop(delete_kit{"SET", "v1"})) == "id_reused");
  CHECK(outcome(shop(delete_warehouse{"SET", "v2"})) == "ok");
  CHECK_FALSE(std::get<warehouse_definition>(shop(read_warehouse{"SET"})).sells);
}

TEST_CASE("a coordinator's memory of a kit never decides an order") {
  simulated_node shop;
  shop(receive("A", 9));
  shop(put_kit{{"SET", {{"A", 2}}}});
  CHECK(held(shop(buy("o1", "SET"))) == "A@main:2");
  shop(put_kit{{"SET", {{"A", 3}}}});
  CHECK(held(shop(buy("o2", "SET"))) == "A@main:3");
  shop(delete_kit{"SET"});
  shop(receive("SET", 1));
  CHECK(held(shop(buy("o3", "SET"))) == "SET@main:1");

  SECTION("and a step may name a kit that the order did not") {
    shop(put_kit{{"BARCODE", {{"A", 1}}}});
    shop(pay{"o2"});
    CHECK(held(shop(ship{"o2", {}, step_lines{"s", {{"BARCODE", 1}}}})) == "A@main:2");
  }
}

TEST_CASE("kits that stand for too much are refused") {
  simulated_node shop;
  shop(receive("A", 9));
  shop(put_kit{{"HEAP", {{"A", quantity_max}}}});
  CHECK(outcome(shop(buy("o1", "HEAP", quantity_max))) == "invalid");
  CHECK(outcome(shop(reserve{"o1", {{"HEAP", 1}, {"A", 1}}})) == "invalid");
  CHECK(outcome(shop(put_kit{{"TWICE", {{"A", 1}, {"A", 2}}}})) == "invalid");
}

TEST_CASE("orders that each want one warehouse are spread over the stores in one go") {
  simulated_node shop;
  std::vector<simulated_node::ticket> sent;
  for (int store = 0; store < 40; ++store) {
    for (const char* sku : {"A", "B"}) shop(receive(sku, 1, fmt::format("store-{}", store)));
  }
  shop(receive("A", 40, "depot"));
  sent.reserve(40);
  for (int number = 0; number < 40; ++number) {
    sent.push_back(shop.send(
        reserve{.id = std::to_string(number), .lines = {{"A", 1}, {"B", 1}}, .one_warehouse = true}));
  }
  for (const auto each : sent) {
    const std::vector<reservation_line> lines = std::get<receipt>(shop.await(each)).hold.lines;
    CHECK(lines.at(0).warehouse == lines.at(1).warehouse);
  }
  CHECK(held(shop(buy("plain", "A", 40))) == "A@depot:40");
}

TEST_CASE("a buyer with one each may change the size") {
  simulated_node shop;
  for (const char* sku : {"S", "M"}) shop(receive(sku, 5));
  shop(put_sale{{.name = "drop", .per_customer = 1, .skus = {"S", "M"}}});
  shop(put_cart{.id = "c", .revision = 1, .lines = {{"S", 1}}, .customer = "u"});
  CHECK(held(shop(put_cart{"c", 2, {{"M", 1}}})) == "M@main:1");
  CHECK(outcome(shop(put_cart{"c", 3, {{"M", 1}, {"S", 1}}})) == "limit_reached");

  SECTION("and signing in moves the allowance, and the search by customer") {
    shop(put_cart{.id = "c", .revision = 3, .lines = {{"M", 1}}, .customer = "v"});
    shop(put_cart{.id = "c", .revision = 4, .lines = {{"M", 1}}, .customer = "u"});
    shop(put_cart{.id = "c", .revision = 5, .lines = {{"M", 1}}, .customer = "v"});
    shop.crash_and_restart();
    CHECK(outcome(shop(reserve{.id = "o1", .lines = {{"S", 1}}, .customer = "v"})) == "limit_reached");
    CHECK(outcome(shop(reserve{.id = "o1", .lines = {{"S", 1}}, .customer = "u"})) == "ordered");
    CHECK(std::get<reservation_page>(shop(list_reservations{.customer = "v"})).items.size() == 1);
    CHECK(std::get<reservation_page>(shop(list_reservations{.customer = "u"})).items.size() == 1);
  }
}

}  // namespace
}  // namespace holdfast::testing
