#include <catch2/catch.hpp>

#include "support/simulated_node.hpp"

namespace holdfast::testing {
namespace {

TEST_CASE("with the ledger stalled, nobody hangs, and busy means that nothing changed") {
  simulated_node shop;
  shop(receive("A", 100));
  shop(buy("first", "A"));
  shop.planned.is_ledger_stalled = true;
  const auto committing = shop.send(buy("committing", "A"));
  shop.settle();
  const auto waiting = shop.rush("A", 98);
  const auto retry = shop.send(buy("committing", "A"));
  const auto patient = shop.send(buy("patient", "A"), {.is_patient = true});

  shop.wait(475ms);
  CHECK_FALSE(shop.is_answered(waiting.front()));
  shop.wait(75ms);
  CHECK(shop.is_answered(waiting.back()));
  CHECK_FALSE(shop.is_answered(patient));
  CHECK(shop.tally(waiting) == outcomes{{"busy", 98}});
  CHECK(outcome(shop.await(retry)) == "busy");
  CHECK(shop.stock("A").ordered == 1);

  CHECK(outcome(shop.await(committing)) == "unknown_outcome");
  CHECK(outcome(shop.await(patient)) == "busy");
  CHECK_FALSE(std::get<node_status>(shop(read_status{})).ready);

  // The busy answer to its retry has not undone the first try, and no grant is stranded.
  shop.planned.is_ledger_stalled = false;
  CHECK_FALSE(std::get<receipt>(shop(buy("committing", "A"))).created);
  CHECK(std::get<reconciliation>(shop(reconcile{})).differences.empty());
  CHECK(shop.tally(shop.rush("A", 99)) == outcomes{{"ordered", 98}, {"sold_out", 1}});
}

TEST_CASE("a stalled node keeps no more requests than its queue allows") {
  simulated_node shop{{.limits = {.queue = 100}}};
  shop(receive("A", 100'000));
  shop(buy("first", "A"));
  shop.planned.is_ledger_stalled = true;
  std::vector<simulated_node::ticket> sent;
  for (int wave = 0; wave < 20; ++wave) {
    std::ranges::copy(shop.rush("A", 300), std::back_inserter(sent));
    shop.wait(200ms);
    REQUIRE(std::ranges::count_if(sent, [&](auto each) { return !shop.is_answered(each); }) <= 100);
  }

  SECTION("but still has room for a payment") {
    shop.rush("A", 300);
    const auto payment = shop.send(pay{"first"});
    shop.settle();
    shop.planned.is_ledger_stalled = false;
    CHECK(outcome(shop.await(payment)) == "paid");
  }
}

TEST_CASE("a payment, a cancel and an expiry go ahead of queued reservations") {
  simulated_node shop;
  shop(receive("A", 100'000));
  shop(receive("B", 1));
  shop(buy("to pay", "A"));
  shop(buy("to cancel", "A"));
  shop(reserve{.id = "to expire", .lines = {{"B", 1}}, .ttl = 50ms});

  shop.planned.is_ledger_stalled = true;
  shop.rush("A", 1);
  shop.settle();
  const auto crowd = shop.rush("A", 13'000);
  const auto payment = shop.send(pay{"to pay"});
  const auto cancellation = shop.send(cancel{"to cancel"});
  const auto behind_its_own_order = shop.send(pay{"rush-13001"});
  shop.wait(100ms);

  shop.planned.is_ledger_stalled = false;
  while (!shop.is_answered(payment) || !shop.is_answered(cancellation)) shop.step(1);
  CHECK_FALSE(shop.is_answered(crowd[5'000]));

  CHECK(outcome(shop.await(behind_its_own_order)) == "paid");
  CHECK(shop.tally(crowd) == outcomes{{"ordered", 13'000}});
  const auto expiry = std::get<movement_page>(shop(list_movements{.reservation = "to expire"})).items.at(1);
  CHECK(expiry.entry < 5'000);
}

TEST_CASE("a customer's rate limits new reservations, and undoes nothing") {
  simulated_node shop{{.limits = {.per_customer = {2, 5}}}};
  shop(receive("A", 100));
  const auto attempt = [&](int number) {
    return shop(reserve{.id = std::to_string(number), .lines = {{"A", 1}}, .customer = "u1"});
  };
  for (int number = 0; number < 5; ++number) CHECK(outcome(attempt(number)) == "ordered");
  CHECK(std::get<problem>(attempt(5)).retry_after == 500ms);
  CHECK(outcome(attempt(0)) == "rate_limited");
  CHECK(outcome(shop(pay{"0"})) == "paid");
  CHECK(outcome(shop(buy("anonymous", "A"))) == "ordered");
  shop.wait(500ms);
  CHECK(outcome(attempt(5)) == "ordered");
  CHECK(shop.stock("A").available == 93);
}

}  // namespace
}  // namespace holdfast::testing
