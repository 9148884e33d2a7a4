#include <catch2/catch.hpp>

#include "support/direct_ledger.hpp"
#include "support/simulated_node.hpp"

namespace holdfast::testing {
namespace {

std::vector<difference> pass(simulated_node& shop) {
  return std::get<reconciliation>(shop(reconcile{})).differences;
}

TEST_CASE("the reconciler reports a fault, and repairs it unless it may only alert") {
  const bool alert_only = GENERATE(false, true);
  simulated_node shop{{.reconciler = {.alert_only = alert_only}}};
  shop(receive("A", 100));
  shop(fresh({.sku = "A", .buckets = 4}));
  shop(buy("first", "A"));
  REQUIRE(pass(shop).empty());

  difference expected{.sku = "A", .warehouse = "main", .repaired = !alert_only};
  SECTION("drift in a bucket") {
    shop.plant_drift(7);
    expected.kind = difference_kind::phantom_units;
    expected.detail = "the shared pool has 99 unsold in the ledger and 106 in the actors";
  }
  SECTION("an orphaned grant") {
    shop.planned.lost_grants = 1;
    REQUIRE(outcome(shop(buy("o", "A", 3))) == "ordered");
    expected.kind = difference_kind::stranded_units;
    expected.detail = "the shared pool has 96 unsold in the ledger and 93 in the actors";
  }
  SECTION("a dropped deadline") {
    shop.planned.dropped_deadlines = 1;
    shop(reserve{.id = "o", .lines = {{"A", 3}}, .ttl = 100ms});
    shop.wait(2s);
    REQUIRE(shop.stock("A").ordered == 4);
    expected = {difference_kind::overdue_hold,        {},         {}, "o",
                "the hold is open past its deadline", !alert_only};
  }

  const stock_figures before = shop.stock("A");
  CHECK(pass(shop) == std::vector{expected});
  CHECK(std::get<reconciliation>(shop(read_reconciliation{})).differences == std::vector{expected});
  CHECK(pass(shop) == (alert_only ? std::vector{expected} : std::vector<difference>{}));

  const bool has_expired_a_hold = expected.kind == difference_kind::overdue_hold && !alert_only;
  CHECK(shop.stock("A").available == before.available + (has_expired_a_hold ? 3 : 0));
  CHECK(shop.audit().empty());

  sqlite::database ledger{shop.ledger_file(), sqlite::database::access::read};
  CHECK(ledger.value<int>("SELECT count(*) FROM differences") == (alert_only ? 2 : 1));
}

TEST_CASE("a deadline that was dropped before a restart is still found") {
  simulated_node shop;
  shop(receive("A", 2));
  shop.planned.dropped_deadlines = 1;
  shop(reserve{.id = "dropped", .lines = {{"A", 1}}, .ttl = 100ms});
  shop(reserve{.id = "next", .lines = {{"A", 1}}, .ttl = 1s});
  shop.wait(2s);
  shop(receive("B", 1));
  shop.crash_and_restart();
  shop.wait(59s);
  REQUIRE(shop.stock("A").available == 1);
  CHECK(outcome(shop(read_reconciliation{})) == "not_found");

  shop.wait(2s);
  CHECK(std::get<reconciliation>(shop(read_reconciliation{})).repaired() == 1);
  CHECK(shop.stock("A").available == 2);
}

TEST_CASE("a level that is not the sum of its movements is reported, and never edited") {
  simulated_node shop;
  for (int number = 0; number < 1'500; ++number) shop.send(receive(fmt::format("sku-{:04}", number), 5));
  shop.wait(1s);
  tamper(shop.ledger_file(), "UPDATE stocks SET on_hand = 9 WHERE sku = 'sku-1200'");

  const auto result = std::get<reconciliation>(shop(reconcile{}));
  CHECK(result.checked == 1'500);
  REQUIRE(result.differences.size() == 1);
  CHECK(result.differences[0].kind == difference_kind::unbalanced_level);
  CHECK(result.repaired() == 0);
  CHECK_THAT(shop.audit().at(0), Catch::Contains("sku-1200"));

  // A checkpoint adds to the row, and so does not hide the damage.
  shop(receive("sku-1200", 1));
  CHECK(pass(shop).at(0).detail.starts_with("the level is on_hand 10"));
}

TEST_CASE("a row that was mended by hand counts after the reconciler's next pass") {
  simulated_node shop;
  shop(receive("A", 5));
  shop.wait(1s);
  tamper(shop.ledger_file(), "UPDATE stocks SET on_hand = 9");
  shop.crash_and_restart();
  REQUIRE(outcome(shop(buy("too many", "A", 10))) == "sold_out");
  REQUIRE(shop.stock("A").on_hand == 9);

  tamper(shop.ledger_file(), "UPDATE stocks SET on_hand = 5");
  const difference found = pass(shop).at(0);
  CHECK(found.kind == difference_kind::phantom_units);
  CHECK(found.repaired);
  CHECK(shop.tally(shop.rush("A", 6)) == outcomes{{"ordered", 5}, {"sold_out", 1}});
}

TEST_CASE("a pass that cannot finish says so, and selling goes on") {
  simulated_node shop;
  shop(receive("A", 10));
  shop(buy("o1", "A"));
  shop.planned.is_ledger_stalled = true;
  shop.rush("A", 1);
  shop.settle();
  CHECK(outcome(shop(reconcile{})) == "busy");

  shop.planned.is_ledger_stalled = false;
  CHECK(outcome(shop(buy("o2", "A"))) == "ordered");
  CHECK(pass(shop).empty());
}

}  // namespace
}  // namespace holdfast::testing
