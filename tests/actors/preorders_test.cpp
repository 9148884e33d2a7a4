#include <catch2/catch.hpp>

#include "support/simulated_node.hpp"

namespace holdfast::testing {
namespace {

reserve ahead(reservation_id id, units quantity, hold_state state = hold_state::paid) {
  return {.id = std::move(id), .lines = {{"A", quantity}}, .state = state, .preorder = true};
}

adjust delivered(units quantity) {
  adjust call = receive("A", quantity);
  call.delivery = "PO";
  return call;
}

units preordered(simulated_node& shop, const reservation_id& id) {
  return std::get<receipt>(shop(read_reservation{id})).hold.lines.at(0).preordered;
}

std::vector<std::string_view> story_of(simulated_node& shop, const reservation_id& id) {
  std::vector<std::string_view> types;
  const answer page = shop(list_reservation_events{id});
  for (const event& each : std::get<reservation_events>(page).items)
    types.push_back(type_of(each).substr(std::string_view{"holdfast.reservation."}.size()));
  return types;
}

using story = std::vector<std::string_view>;

TEST_CASE("a delivery serves the oldest pre-orders, also if the node dies before it tells them") {
  simulated_node shop{{}, GENERATE(range(1U, 6U))};
  shop(set_delivery{"d", "A", "PO", 9});
  for (const char* id : {"p1", "p2", "p3"}) REQUIRE(outcome(shop(ahead(id, 3))) == "paid");
  CHECK(outcome(shop(ahead("p4", 1))) == "sold_out");

  const auto receipt = shop.send(delivered(4));
  while (!shop.is_answered(receipt)) shop.step(1);
  shop.crash_and_restart();
  shop.wait(1s);

  CHECK(story_of(shop, "p1") == story{"paid", "arrived"});
  CHECK(story_of(shop, "p2") == story{"paid"});
  const auto listed = std::get<reservation_page>(shop(list_reservations{"A"})).items;
  REQUIRE(listed.size() == 3);
  CHECK(listed[1].lines[0].preordered == 2);
  CHECK(listed[2].lines[0].preordered == 3);
  CHECK(shop.stock("A").backordered == 5);
  CHECK(shop.audit().empty());
}

TEST_CASE("a delivery for a long queue is one small commit, and the orders follow in slices") {
  simulated_node shop;
  constexpr int count = 5'000;
  shop(set_delivery{"d", "A", "PO", count});
  std::vector<simulated_node::ticket> sent;
  sent.reserve(count);
  for (int number = 0; number < count; ++number)
    sent.push_back(shop.send(ahead(fmt::format("p{}", number), 1)));
  REQUIRE(shop.tally(sent) == outcomes{{"paid", count}});
  shop.commits.clear();
  CHECK(figures(shop(delivered(count))).backordered == 0);
  shop.wait(1s);
  CHECK(shop.commits.front() == 1);
  CHECK(std::ranges::max(shop.commits) <= 2'048);
  CHECK(std::accumulate(shop.commits.begin(), shop.commits.end(), std::size_t{0}) == 1 + count);
}

TEST_CASE("units that an edit adds join the end of the queue") {
  simulated_node shop;
  shop(set_delivery{"d", "A", "PO", 9, "main", opening_time + 24h});
  shop(ahead("p1", 1));
  shop(ahead("p2", 1));
  shop(edit{"p1", {"more", {{"A", 2}}}});
  shop(delivered(2));
  CHECK(preordered(shop, "p1") == 1);
  CHECK(preordered(shop, "p2") == 0);

  SECTION("and cancelling them tells that the rest has arrived") {
    shop(cancel{"p1", true, true, step_lines{"less", {{"A", 1}}}});
    CHECK(story_of(shop, "p1") == story{"paid", "edited", "partly_cancelled", "arrived"});
    shop.crash_and_restart();
    CHECK(outcome(shop(cancel{"p1", true, true, step_lines{"less", {{"A", 1}}}})) == "paid");
    CHECK(outcome(shop(ship{"p1"})) == "shipped");
    CHECK(shop.audit().empty());
  }
}

TEST_CASE("a pre-order that shrinks is dated by the delivery of its last remaining unit") {
  simulated_node shop;
  const auto date_in = [](const answer& reply) {
    return std::get<receipt>(reply).hold.lines.at(0).expected_at;
  };
  shop(set_delivery{"d1", "A", "soon", 3, "main", opening_time + 24h});
  shop(set_delivery{"d2", "A", "late", 7, "main", opening_time + 48h});
  reserve request = ahead("p", 5);
  if (GENERATE(false, true)) request.lines = {{"A", 2, "main"}, {"A", 3}};
  CHECK(date_in(shop(request)) == opening_time + 48h);
  CHECK(date_in(shop(edit{"p", {"four", {{"A", 4}}}})) == opening_time + 48h);
  shop.crash_and_restart();
  CHECK(date_in(shop(edit{"p", {"three", {{"A", 3}}}})) == opening_time + 24h);
  CHECK(shop.audit().empty());
}

TEST_CASE("the end of a quota serves the queue, though nothing else happens") {
  simulated_node shop;
  shop(receive("A", 2));
  shop(fresh({.sku = "A", .quotas = {{{"shop", 2, 2, true, opening_time + 5s}}}}));
  shop(set_delivery{"d", "A", "PO", 9});
  shop(ahead("p1", 2));
  if (GENERATE(false, true)) shop.crash_and_restart();
  shop.wait(6s);
  CHECK(story_of(shop, "p1") == story{"paid", "arrived"});
  CHECK(shop.stock("A").available == 0);
}

TEST_CASE("pre-orders and ordinary orders share a shelf without a drift in the buckets") {
  simulated_node shop{{}, GENERATE(range(1U, 6U))};
  shop(receive("A", 60));
  shop(fresh({.sku = "A", .buckets = 3}));
  shop(set_delivery{"d", "A", "PO", 1'000});
  std::vector<simulated_node::ticket> plain;
  std::vector<simulated_node::ticket> patient;
  for (int number = 0; number < 50; ++number) {
    plain.push_back(shop.send(buy(fmt::format("o{}", number), "A")));
    patient.push_back(shop.send(ahead(fmt::format("p{}", number), 1)));
    shop.step(3);
  }
  outcomes ends = shop.tally(plain);
  CHECK(ends["ordered"] + ends["sold_out"] == 50);
  CHECK(shop.tally(patient) == outcomes{{"paid", 50}});
  CHECK(shop.stock("A").available == 0);
  CHECK(shop.stock("A").backordered == ends["ordered"] + 50 - 60);
  CHECK(std::get<reconciliation>(shop(reconcile{})).differences.empty());
}

TEST_CASE("a cart that a delivery covers checks out in a shortfall, and shields no other") {
  simulated_node shop;
  shop(receive("A", 1));
  shop(set_delivery{"d", "A", "PO", 2});
  shop(reserve{.id = "shelf", .lines = {{"A", 1}}, .state = hold_state::cart});
  shop(ahead("first", 1, hold_state::cart));
  shop(ahead("last", 1, hold_state::cart));

  SECTION("the shelf's unit is lost") {
    shop(count_stock{"c", "A", 0});
    CHECK(outcome(shop(order{"shelf"})) == "sold_out");
    CHECK(std::get<shortfall_page>(shop(list_shortfalls{})).items.at(0).at_risk ==
          std::vector<reservation_id>{"shelf"});
    CHECK(outcome(shop(order{"last"})) == "ordered");
  }
  SECTION("the delivery is cut") {
    shop(order{"shelf"});
    shop(set_delivery{"cut", "A", "PO", 1});
    shop.crash_and_restart();
    CHECK(outcome(shop(order{"last"})) == "sold_out");
    CHECK(outcome(shop(order{"first"})) == "ordered");
  }
}

}  // namespace
}  // namespace holdfast::testing
