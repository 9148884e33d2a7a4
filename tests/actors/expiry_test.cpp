#include <catch2/catch.hpp>

#include "support/simulated_node.hpp"

namespace holdfast::testing {
namespace {

reserve hold_for(reservation_id id, millis ttl) {
  return {.id = std::move(id), .lines = {{"A", 1}}, .ttl = ttl};
}

TEST_CASE("a hold ends at its deadline and not before") {
  simulated_node shop;
  shop(receive("A", 2));
  shop(hold_for("long", 10s));
  shop(hold_for("short", 2s));
  shop.wait(2s - 1ms);
  CHECK(shop.stock("A").available == 0);
  shop.wait(5ms);
  CHECK(shop.stock("A").available == 1);
  CHECK(outcome(shop(buy("next", "A"))) == "ordered");
  shop.wait(8s);
  CHECK(shop.stock("A").available == 1);
}

TEST_CASE("a deadline that was replaced or paid ends nothing") {
  simulated_node shop;
  shop(receive("A", 2));
  shop(reserve{.id = "cart", .lines = {{"A", 1}}, .state = hold_state::cart, .ttl = 1s});
  shop(order{"cart", 5s});
  shop(hold_for("paid", 1s));
  shop(pay{"paid"});
  shop.wait(4s);
  CHECK(shop.stock("A").available == 0);
  shop.wait(2s);
  CHECK(shop.stock("A").available == 1);
}

TEST_CASE("holds that fell due while the node was down end at once") {
  simulated_node shop;
  shop(receive("A", 5'001));
  for (int number = 0; number < 5'000; ++number) shop.send(hold_for(fmt::format("o{}", number), 1min));
  shop(hold_for("later", 2h));
  shop.crash_and_restart(1h);
  shop.settle();
  CHECK(shop.stock("A").available == 5'000);
}

TEST_CASE("after a restart, nobody is refused units that overdue holds are about to give back") {
  simulated_node shop{{}, GENERATE(range(1U, 4U))};
  shop(receive("A", 3'000));
  shop(receive("B", 3));
  shop(reserve{.id = "late", .lines = {{"B", 1}}, .ttl = 1ms});
  shop.wait(10ms);
  for (int number = 0; number < 3'000; ++number) shop.send(hold_for(fmt::format("o{}", number), 1min));
  shop(reserve{.id = "also late", .lines = {{"B", 1}}, .ttl = 2min});
  shop(reserve{.id = "abandoned", .lines = {{"B", 2}}, .ttl = 2min});

  shop.crash_and_restart(1h);
  const instant restarted_at = shop.now();
  const std::vector sent{shop.send(pay{"late"}), shop.send(pay{"also late"}), shop.send(buy("new", "B"))};
  CHECK(shop.tally(sent) == outcomes{{"paid", 2}, {"ordered", 1}});
  CHECK(shop.now() == restarted_at);
}

TEST_CASE("a hold whose refused edit waited for a backlog of expiries still ends") {
  simulated_node shop{{.reconciler = {.interval = 0ms}}, GENERATE(range(1U, 4U))};
  shop(receive("A", 3'000));
  shop(receive("B", 1));
  for (int number = 0; number < 3'000; ++number) shop.send(hold_for(fmt::format("o{}", number), 1s));
  shop(reserve{.id = "cart", .lines = {{"B", 1}}, .state = hold_state::cart, .ttl = 2s + 20ms});
  shop.crash_and_restart(2s);
  shop.commits.clear();
  while (shop.commits.empty()) shop.step(1);

  // The cart falls due while its edit waits.
  shop.planned.is_ledger_stalled = true;
  const auto grown = shop.send(edit{"cart", {"more", {{"B", 2}}}});
  shop.wait(50ms);
  shop.planned.is_ledger_stalled = false;
  CHECK_THAT(outcome(shop.await(grown)), Catch::Equals("expired") || Catch::Equals("sold_out"));
  shop.wait(100ms);
  CHECK(shop.stock("B").available == 1);
}

TEST_CASE("a hold that is due before its own commit has ended is not missed") {
  simulated_node shop;
  shop(receive("A", 3));
  shop(hold_for("marker", 50ms));
  shop.planned.is_ledger_stalled = true;
  const auto slow = shop.send(hold_for("slow", 1ms));
  // The sweep for the marker passes the slow hold's deadline before the index has it.
  shop.wait(100ms);
  shop.planned.is_ledger_stalled = false;

  if (GENERATE(false, true)) {
    while (!shop.is_answered(slow)) shop.step(1);
    shop.crash_and_restart();
  }
  shop.wait(10ms);
  CHECK(outcome(shop.await(slow)) == "ordered");
  CHECK(shop.stock("A").available == 3);
}

TEST_CASE("a hold that changes while its deadline is being read is not expired as it was") {
  simulated_node shop{{}, GENERATE(range(1U, 40U))};
  shop(receive("A", 20));
  for (int number = 0; number < 20; ++number) shop(hold_for(fmt::format("o{}", number), 100ms));
  shop.planned.is_ledger_stalled = true;
  shop.wait(90ms);
  std::vector<simulated_node::ticket> sent;
  sent.reserve(10);
  for (int number = 0; number < 10; ++number) sent.push_back(shop.send(pay{fmt::format("o{}", number)}));
  shop.wait(20ms);
  shop.planned.is_ledger_stalled = false;
  CHECK(shop.tally(sent) == outcomes{{"paid", 10}});
  shop.wait(10ms);
  CHECK(shop.stock("A").available == 10);
  CHECK(shop.audit().empty());
}

TEST_CASE("holds too large to come with their page of deadlines end all the same") {
  simulated_node shop;
  reserve large{.id = "large", .ttl = 1s};
  for (int number = 0; number < 200; ++number) {
    large.lines.push_back({fmt::format("sku-{}", number), 1});
    shop(receive(large.lines.back().sku, 1));
  }
  shop(large);
  shop.wait(1'010ms);
  CHECK(shop.stock("sku-199").available == 1);
}

TEST_CASE("an expiry whose commit failed is tried again") {
  simulated_node shop;
  shop(receive("A", 1));
  shop(hold_for("o", 100ms));
  shop.planned.refused_commits = 3;
  shop.wait(1s);
  CHECK(shop.planned.refused_commits == 0);
  CHECK(shop.stock("A").available == 1);
}

}  // namespace
}  // namespace holdfast::testing
