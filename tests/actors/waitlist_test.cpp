#include <catch2/catch.hpp>

#include "support/simulated_node.hpp"

namespace holdfast::testing {
namespace {

reserve waiter(reservation_id id, units quantity = 1) {
  return {.id = std::move(id), .lines = {{"A", quantity}}, .wait = 1h};
}

/// From the ledger, since reading a waiter would itself collect its units.
std::vector<reservation_id> in_state(simulated_node& shop, hold_state state) {
  std::vector<reservation_id> ids;
  for (list_reservations query{.states = {state}, .limit = 1'000};;) {
    const auto page = std::get<reservation_page>(shop(query));
    for (const reservation& hold : page.items) ids.push_back(hold.id);
    if (!page.next) return ids;
    query.after = *page.next;
  }
}

using id_list = std::vector<reservation_id>;

TEST_CASE("a freed unit goes to the first waiter, whenever the node dies") {
  simulated_node shop{{}, GENERATE(range(1U, 4U))};
  shop(receive("A", 1));
  shop(buy("o", "A"));
  for (const char* id : {"w1", "w2"}) REQUIRE(outcome(shop(waiter(id))) == "waiting");
  shop.send(cancel{"o"});
  shop.step(GENERATE(4, 8, 12, 16));
  shop.crash_and_restart();
  shop(cancel{"o"});
  CHECK(outcome(shop(buy("newcomer", "A"))) == "sold_out");
  shop.wait(100ms);
  CHECK(in_state(shop, hold_state::ordered) == id_list{"w1"});
  CHECK(std::get<problem>(shop(waiter("w2"))).place == 1);
  CHECK(std::get<reconciliation>(shop(reconcile{})).differences.empty());
}

TEST_CASE("a read shows no units set aside for a waiter that a closed warehouse leaves short") {
  simulated_node shop{{}, GENERATE(range(1U, 9U))};
  shop(receive("A", 2));
  REQUIRE(outcome(shop(waiter("w", 5))) == "waiting");
  shop.send(receive("A", 3, "van"));
  shop.send(put_warehouse{{"van", false}});
  std::vector<simulated_node::ticket> reads;
  for (int left = 20; left > 0; --left, shop.step(1)) reads.push_back(shop.send(read_stock{"A"}));
  for (const simulated_node::ticket read : reads) {
    const stock_figures shown = std::get<stock_report>(shop.await(read)).total;
    if (shown.unsellable > 0) CHECK(shown.sellable == 2);
  }
}

TEST_CASE("a restock for more waiters than one commit serves leaves newcomers only the rest") {
  simulated_node shop;
  constexpr int count = 2'500;
  shop(count_stock{"c", "A", 0});
  std::vector<simulated_node::ticket> sent;
  sent.reserve(count);
  for (int number = 0; number < count; ++number)
    sent.push_back(shop.send(waiter(fmt::format("w{}", number))));
  REQUIRE(shop.tally(sent) == outcomes{{"waiting", count}});
  const auto restock = shop.send(receive("A", count + 3));
  while (!shop.is_answered(restock)) shop.step(1);
  CHECK(shop.tally(shop.rush("A", 5)) == outcomes{{"ordered", 3}, {"sold_out", 2}});
  shop.wait(100ms);
  CHECK(in_state(shop, hold_state::waiting).empty());
}

TEST_CASE("an edit that moves a pre-order keeps its unit, though the one that it frees would suit a waiter") {
  simulated_node shop;
  for (const char* warehouse : {"east", "west"}) shop(receive("A", 1, warehouse));
  shop(reserve{.id = "o", .lines = {{"A", 1, "east"}}, .preorder = true});
  REQUIRE(outcome(shop(waiter("w", 2))) == "waiting");
  CHECK(held(shop(edit{"o", {"move", {{"A", 1, "west"}}}})) == "A@west:1");
  CHECK(outcome(shop(waiter("w", 2))) == "waiting");
}

TEST_CASE("a repeat behind a slow commit is not told to wait once the wait has ended") {
  simulated_node shop{{}, GENERATE(range(1U, 6U))};
  shop(receive("A", 1));
  shop(buy("o", "A"));
  shop.settle();
  const reserve impatient{.id = "w", .lines = {{"A", 1}}, .wait = 20ms};

  shop.planned.is_ledger_stalled = true;
  const auto first = shop.send(impatient);
  const auto repeat = shop.send(impatient);
  shop.settle();
  shop.wait(50ms);
  shop.planned.is_ledger_stalled = false;

  CHECK(outcome(shop.await(first)) == "waiting");
  CHECK(outcome(shop.await(repeat)) == "expired");
}

TEST_CASE("a warehouse that opens serves the waiters that may use it") {
  simulated_node shop;
  shop(put_warehouse{{"main", false}});
  shop(receive("A", 2));
  shop(waiter("anybody"));
  reserve on_web = waiter("web");
  on_web.channel = "web";
  shop(on_web);
  shop(put_warehouse{{"main", true, std::vector<channel_name>{"web"}}});
  shop.wait(100ms);
  CHECK(in_state(shop, hold_state::ordered) == id_list{"web"});
  CHECK(std::get<reservation_page>(shop(list_reservations{"A", {}, {hold_state::waiting}})).items.at(0).id ==
        "anybody");
}

TEST_CASE("a waiter's hold runs from its offer, and its wait counts against the cap") {
  simulated_node shop;
  shop(count_stock{"c", "A", 0});
  shop(put_sale{{.name = "drop", .sku = "A", .per_customer = 1}});
  const auto by_one_customer = [](reservation_id id) {
    return reserve{.id = std::move(id), .lines = {{"A", 1}}, .customer = "u", .ttl = 10s, .wait = 20s};
  };
  CHECK(outcome(shop(by_one_customer("w1"))) == "waiting");
  CHECK(outcome(shop(by_one_customer("w2"))) == "limit_reached");
  shop.wait(21s);
  CHECK(outcome(shop(by_one_customer("w1"))) == "expired");
  CHECK(outcome(shop(by_one_customer("w2"))) == "waiting");
  shop.wait(15s);
  shop(receive("A", 1));
  shop.wait(9s);
  CHECK(shop.stock("A").ordered == 1);
  CHECK(outcome(shop(by_one_customer("w3"))) == "limit_reached");
  shop.wait(2s);
  CHECK(outcome(shop(by_one_customer("w3"))) == "ordered");
}

}  // namespace
}  // namespace holdfast::testing
