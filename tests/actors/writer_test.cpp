#include "holdfast/testing/simulated_cluster.hpp"
#include "support/direct_ledger.hpp"
#include "support/simulated_node.hpp"

namespace holdfast::testing {
namespace {

std::int64_t ledger_figure(const simulated_node& shop, const char* query) {
  return sqlite::database{shop.ledger_file(), sqlite::database::access::read}
      .value<std::int64_t>(query)
      .value();
}

std::int64_t journal_tail(const simulated_node& shop) {
  return ledger_figure(shop, "SELECT head - position FROM fence, checkpoint");
}

TEST_CASE("an order is paid and shipped with no look-up, unless it has had to leave memory") {
  const std::int64_t megabytes = GENERATE(0, 1);
  simulated_node shop{{.limits = {.open_orders_mb = megabytes}}};
  shop(receive("A", 1));
  shop(buy("o", "A"));
  CHECK(outcome(shop(pay{"o"})) == "paid");
  CHECK(outcome(shop(ship{"o"})) == "shipped");
  CHECK(shop.looked_up == (megabytes > 0 ? 0 : 2));
}

TEST_CASE("the oldest open orders leave memory first, and none is forgotten") {
  simulated_node shop{{.limits = {.open_orders_mb = 1}}};
  shop(receive("A", 18'000));
  REQUIRE(shop.tally(shop.rush("A", 18'000)) == outcomes{{"ordered", 18'000}});
  shop.looked_up = 0;
  CHECK(outcome(shop(pay{"rush-17999"})) == "paid");
  CHECK(shop.looked_up == 0);
  CHECK(outcome(shop(pay{"rush-1"})) == "paid");
  CHECK(shop.looked_up == 1);
}

TEST_CASE("the checkpoint catches up within a second of quiet") {
  simulated_node shop;
  shop(receive("A", 5));
  CHECK(journal_tail(shop) == 1);
  shop.wait(1s);
  CHECK(journal_tail(shop) == 0);
  CHECK(ledger_figure(shop, "SELECT on_hand FROM stocks") == 5);
}

TEST_CASE("no search, merge or checkpoint keeps a buyer or a reader of stock waiting") {
  simulated_node shop;
  shop.planned.is_background_stalled = true;
  const auto search = shop.send(list_shortfalls{});
  const instant began = shop.now();
  shop(receive("A", 5));
  CHECK(outcome(shop(buy("o", "A"))) == "ordered");
  CHECK(outcome(shop(ship{"never made"})) == "unknown_reservation");
  CHECK(shop.stock("A").available == 4);
  CHECK(shop.now() == began);
  CHECK_FALSE(shop.is_answered(search));
}

TEST_CASE("a SKU or an allowance that has left the writer's memory comes back as it was") {
  simulated_node shop{{.buckets = {.resident_skus = 1}}};
  for (const char* sku : {"A", "B", "C"}) {
    shop(receive(sku, 10));
    shop(fresh({.sku = sku, .safety = 1, .quotas = {{kept("web", 4)}}}));
    shop(put_sale{{.name = sku, .sku = sku, .per_customer = 2}});
  }
  for (int round = 0; round < 3; ++round) {
    for (const char* sku : {"A", "B", "C"}) {
      const reserve wanted{
          .id = fmt::format("{}{}", sku, round), .lines = {{sku, 1}}, .channel = "web", .customer = "u"};
      CHECK(outcome(shop(wanted)) == (round < 2 ? "ordered" : "limit_reached"));
    }
    shop.wait(3s);
  }
  CHECK(shop.stock("B").quotas.at("web") == 2);
  CHECK(std::get<reconciliation>(shop(reconcile{})).differences.empty());
}

TEST_CASE("a late count allows for goods that move while the journal is being read for it") {
  simulated_node shop;
  shop(receive("A", 100));
  shop.wait(1s);
  const instant counted_at = shop.now();
  shop.wait(1s);
  shop(receive("A", 10));

  shop.planned.is_background_stalled = true;
  const auto count = shop.send(count_stock{"c", "A", 50, "main", counted_at});
  shop.settle();
  shop(receive("A", -3));
  REQUIRE_FALSE(shop.is_answered(count));
  shop.planned.is_background_stalled = false;
  CHECK(figures(shop.await(count)).on_hand == 57);
}

TEST_CASE("late counts that wait for the journal keep no buyer waiting") {
  simulated_node shop;
  shop(receive("A", 100));
  shop(receive("B", 1));
  const instant counted_at = shop.now();
  shop.wait(1s);
  shop(receive("A", 10));

  shop.planned.is_background_stalled = true;
  for (int number = 0; number < 10'000; ++number)
    shop.send(count_stock{std::to_string(number), "A", 50, "main", counted_at}, {.is_patient = true});
  shop.settle();
  const auto buyer = shop.send(buy("o", "B"));
  shop.settle();
  REQUIRE(shop.is_answered(buyer));
  CHECK(outcome(shop.await(buyer)) == "ordered");
}

TEST_CASE("a damaged SKU is refused by name, the rest sells, and the audit finds it") {
  simulated_node shop;
  for (const char* sku : {"damaged", "whole"}) {
    shop(receive(sku, 2));
    shop(receive(sku, 2, "west"));
    shop(reserve{.id = sku, .lines = {{sku, 1}}, .ttl = 5s});
  }
  shop.wait(1s);
  tamper(shop.ledger_file(),
         GENERATE("DELETE FROM stocks WHERE sku = 'damaged' AND warehouse = 'main'",
                  "DELETE FROM stocks WHERE sku = 'damaged'", "DELETE FROM skus WHERE sku = 'damaged'",
                  "DELETE FROM skus WHERE sku = 'damaged'; DELETE FROM stocks WHERE sku = 'damaged'",
                  "UPDATE stocks SET ordered = 0 WHERE sku = 'damaged'",
                  "UPDATE stocks SET cart = -1 WHERE sku = 'damaged'"));
  shop.crash_and_restart(10s);

  const auto refused = std::get<problem>(shop(pay{"damaged"}));
  CHECK(refused.code == problem_code::busy);
  CHECK_THAT(refused.detail, Catch::Contains("'damaged'") && Catch::Contains("audit"));
  CHECK(shop.tally(shop.rush("whole", 5)) == outcomes{{"ordered", 4}, {"sold_out", 1}});
  CHECK(std::get<node_status>(shop(read_status{})).ready);
  CHECK_THAT(shop.audit().at(0), Catch::Contains("'damaged'"));
}

TEST_CASE("a late payment gets the unit of an overdue hold, even if that hold's node is frozen") {
  simulated_cluster cluster{2, GENERATE(range(1U, 4U))};
  constexpr int pairs = 12;
  const auto name = [](const char* kind, int pair) { return fmt::format("{}{}", kind, pair); };
  for (int pair = 0; pair < pairs; ++pair) {
    cluster.insist(receive(name("sku", pair), 1));
    cluster.insist(reserve{.id = name("late", pair), .lines = {{name("sku", pair), 1}}, .ttl = 1ms});
  }
  cluster.run_for(200ms);
  const instant due = cluster.now() + 5s;
  for (int pair = 0; pair < pairs; ++pair) {
    const reserve rival{
        .id = name("rival", pair), .lines = {{name("sku", pair), 1}}, .ttl = due - cluster.now()};
    REQUIRE(outcome(cluster.insist(rival)) == "ordered");
  }
  cluster.run_for(due - cluster.now() - 50ms);
  cluster.freeze(GENERATE(0U, 1U), 900ms);
  cluster.run_for(250ms);

  for (int pair = 0; pair < pairs; ++pair) {
    for (const std::size_t node : {0, 1}) cluster.send(node, pay{name("late", pair)});
  }
  for (int pair = 0; pair < pairs; ++pair) CHECK(outcome(cluster.insist(pay{name("late", pair)})) == "paid");
  CHECK(cluster.audit().empty());
}

}  // namespace
}  // namespace holdfast::testing
