#include <catch2/catch.hpp>

#include "support/paper_shop.hpp"

namespace holdfast::testing {
namespace {

struct two_warehouses {
  two_warehouses() {
    shop(receive("A", 5, "east"));
    shop(receive("A", 5, "west"));
  }

  static step_lines part(const char* id, units quantity, std::optional<warehouse_name> warehouse = {}) {
    return {id, {{"A", quantity, std::move(warehouse)}}};
  }

  answer buy_as(const char* id, units quantity, hold_state state = hold_state::paid) {
    return shop(reserve{id, {{"A", quantity}}, state, "web", "u", 1s});
  }

  paper_shop shop;
};

TEST_CASE_METHOD(two_warehouses, "an edit keeps what it can, and a refused one keeps everything") {
  REQUIRE(held(buy_as("o", 7)) == "A@east:5 A@west:2");
  CHECK(held(shop(edit{"o", part("1", 6)})) == "A@east:5 A@west:1");
  CHECK(held(shop(edit{"o", {"2", {{"A", 4, "west"}, {"A", 1}}}})) == "A@east:1 A@west:4");
  CHECK(outcome(shop(edit{"o", part("3", 6, "west")})) == "sold_out");
  CHECK(outcome(shop(edit{"o", {"3", {{"unknown", 1}}}})) == "unknown_sku");
  CHECK(outcome(shop(edit{"o", part("1", 7)})) == "id_reused");
  CHECK(outcome(shop(ship{"o", {}, part("1", 6)})) == "id_reused");
  CHECK(held(shop(edit{"o", part("1", 6)})) == "A@east:1 A@west:4");

  shop(ship{"o", {}, part("4", 1)});
  const reservation hold = std::get<receipt>(shop(edit{"o", part("5", 2)})).hold;
  CHECK(hold.lines.at(0).quantity == 1);
  CHECK(hold.lines.at(1).quantity == 2);
  CHECK(shop.stock("A").available == 7);
}

TEST_CASE_METHOD(two_warehouses, "a sale governs only what an edit adds") {
  buy_as("before", 2);
  shop.add_sale({.name = "s", .sku = "A", .closes_at = opening_time + 1h, .per_customer = 2});
  CHECK(outcome(shop(edit{"before", part("1", 5)})) == "limit_reached");
  CHECK(outcome(shop(edit{"before", part("1", 4)})) == "paid");
  CHECK(held(shop(edit{"before", part("2", 4, "west")})) == "A@west:4");
  CHECK(outcome(buy_as("o", 1)) == "limit_reached");
  shop(cancel{"before", true, true, part("3", 1)});
  CHECK(outcome(buy_as("o", 1)) == "paid");
  shop(ship{"before"});
  CHECK(outcome(buy_as("p", 1)) == "limit_reached");

  shop.now += 1h;
  CHECK(outcome(shop(edit{"o", part("1", 2)})) == "sale_closed");
  CHECK(held(shop(edit{"o", part("1", 1, "west")})) == "A@west:1");
}

TEST_CASE_METHOD(two_warehouses, "a late payment takes what was last held") {
  buy_as("o", 4, hold_state::ordered);
  shop(cancel{"o", false, true, part("1", 3)});
  CHECK(std::get<receipt>(shop(extend{"o", 10ms})).hold.expires_at == opening_time + 1s);
  CHECK(std::get<receipt>(shop(extend{"o", 2s})).hold.expires_at == opening_time + 2s);
  shop.now += 2s;
  for (const command& step : std::vector<command>{extend{"o", 1s}, edit{"o", part("2", 1)},
                                                  cancel{"o", false, true, part("2", 1)}}) {
    CHECK(outcome(shop(step)) == "expired");
  }
  CHECK(held(shop(pay{"o"})) == "A@east:1");
  CHECK(held(shop(cancel{"o", false, true, part("1", 3)})) == "A@east:1");
  CHECK(outcome(shop(extend{"o", 1s})) == "wrong_state");
}

TEST_CASE_METHOD(two_warehouses, "a partial cancel frees the units from outside the quota first") {
  shop(fresh({.sku = "A", .warehouse = "east", .quotas = {{kept("web", 2)}}}));
  buy_as("o", 4);
  CHECK(outcome(shop(cancel{"o", false, true, part("1", 3)})) == "wrong_state");
  shop(cancel{"o", true, true, part("1", 3)});
  CHECK(shop.stock("A").quotas.at("web") == 1);
  CHECK(outcome(shop(cancel{"o", true, false, part("2", 1)})) == "cancelled");
  CHECK(shop.stock("A").on_hand == 9);
}

TEST_CASE_METHOD(two_warehouses, "goods come back once, to where they are sent") {
  buy_as("o", 7);
  CHECK(outcome(shop(return_goods{"o", part("1", 1)})) == "too_many");
  shop(ship{"o"});
  CHECK(outcome(shop(return_goods{"o", part("1", 3, "west")})) == "too_many");
  for (int times = 0; times < 2; ++times) shop(return_goods{"o", part("1", 6), true, "returns"});
  CHECK(shop.skus.at("A").find("returns")->level.on_hand == 6);
  CHECK(outcome(shop(return_goods{"o", part("2", 2)})) == "too_many");
}

TEST_CASE_METHOD(two_warehouses, "what is sold already takes what it may, and the rest vanishes") {
  shop(fresh({.sku = "A", .warehouse = "east", .safety = 1, .quotas = {{kept("shop", 2)}}}));
  shop.add_sale({.name = "s", .sku = "A", .opens_at = opening_time + 1h});
  const auto sold = [&](const char* id, request_line line) {
    return shop(
        reserve{.id = id, .lines = {std::move(line)}, .state = hold_state::paid, .already_sold = true});
  };
  CHECK(held(sold("m1", {"A", 8})) == "A@east:3 A@west:5");
  CHECK(shop.stock("A").quotas.at("shop") == 1);
  CHECK(shop.stock("A").shortfall == 0);
  CHECK(held(sold("m2", {"A", 2, "north"})) == "A@north:2");
  CHECK(shop.stock("A").shortfall == 2);
  CHECK(outcome(shop(reserve{.id = "m3", .lines = {{"A", 1}}, .already_sold = true})) == "invalid");
}

TEST_CASE_METHOD(two_warehouses, "what is sold already keeps to one warehouse when it passes a waiter") {
  shop(receive("B", 1, "west"));
  shop(reserve{.id = "first", .lines = {{"B", 1}}});
  REQUIRE(outcome(shop(reserve{.id = "waiter", .lines = {{"B", 1}}, .wait = 1h})) == "waiting");
  shop(cancel{"first"});
  CHECK(held(shop(reserve{.id = "sold",
                          .lines = {{"A", 1}, {"B", 1}},
                          .state = hold_state::paid,
                          .already_sold = true,
                          .one_warehouse = true})) == "A@west:1 B@west:1");
  CHECK(shop.stock("B").shortfall == 0);
}

TEST_CASE_METHOD(two_warehouses, "what is sold already leaves a waiter its units if there are others") {
  buy_as("first", 10, hold_state::ordered);
  REQUIRE(outcome(shop(reserve{.id = "waiter", .lines = {{"A", 5}}, .wait = 1h})) == "waiting");
  shop(cancel{"first"});
  CHECK(held(shop(reserve{.id = "sold",
                          .lines = {{"A", 1}},
                          .state = hold_state::paid,
                          .already_sold = true,
                          .preorder = true})) == "A@west:1");
}

TEST_CASE_METHOD(two_warehouses, "a count is of one moment") {
  buy_as("early", 2);
  buy_as("late", 1);
  shop.now += 10s;
  shop(ship{"late", opening_time + 6s});
  shop(transfer_stock{"t", "A", 1, "west", "east"});
  const auto count = [&](const char* id, units on_hand, millis at) {
    return std::get<stock_report>(shop(count_stock{id, "A", on_hand, "east", opening_time + at}));
  };
  CHECK(count("c1", 3, 5s).counted->after == 3);
  CHECK(count("c2", 99, 4s).counted->is_ignored);
  CHECK(count("c2", 99, 4s).counted->is_ignored);
  CHECK(outcome(shop(count_stock{"c2", "A", 1, "east"})) == "id_reused");
  CHECK(count("c1", 3, 5s).counted->is_repeated);

  shop(ship{"early", opening_time + 5s});
  CHECK(shop.skus.at("A").find("east")->level == levels{3});
  CHECK(outcome(shop(count_stock{"c3", "A", 1, "east", shop.now + 1h})) == "invalid");

  // By a warehouse's clock that runs fast.
  buy_as("ahead", 2);
  count("c3", 1, 12s);
  shop(ship{"ahead", opening_time + 12s});
  CHECK(shop.skus.at("A").find("east")->level == levels{1});
}

TEST_CASE_METHOD(two_warehouses, "transfers and quota moves take only what is theirs to take") {
  shop(fresh({.sku = "A", .warehouse = "east", .quotas = {{kept("shop", 1), kept("web", 3)}}}));
  CHECK(outcome(shop(transfer_stock{"1", "A", 2, "east", "north"})) == "sold_out");
  CHECK(shop.skus.at("A").find("north") == nullptr);
  CHECK(outcome(shop(move_quota{"1", "A", 4, "web", "shop", "east"})) == "sold_out");
  CHECK(outcome(shop(move_quota{"1", "A", 1, "web", "typo", "east"})) == "not_found");
  shop(move_quota{"1", "A", 2, "web", "shop", "east"});
  shop(move_quota{"2", "A", 1, "web", {}, "east"});
  CHECK(shop.stock("A").quotas == std::map<channel_name, units>{{"shop", 3}, {"web", 0}});
  CHECK(figures(shop(transfer_stock{"3", "A", 2, "east", "north"})).on_hand == 10);
}

}  // namespace
}  // namespace holdfast::testing
