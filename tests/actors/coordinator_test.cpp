#include <catch2/catch.hpp>

#include "support/direct_ledger.hpp"
#include "support/simulated_node.hpp"

namespace holdfast::testing {
namespace {

TEST_CASE("orders that arrive together share a commit, and none is answered before it") {
  simulated_node shop;
  shop(receive("A", 100));
  shop(buy("first", "A"));
  shop.commits.clear();

  shop.planned.is_ledger_stalled = true;
  const auto sent = shop.rush("A", 50);
  shop.wait(100ms);
  CHECK(std::ranges::none_of(sent, [&](auto each) { return shop.is_answered(each); }));

  shop.planned.is_ledger_stalled = false;
  CHECK(shop.tally(sent) == outcomes{{"ordered", 50}});
  CHECK(shop.commits.size() <= 2);
}

TEST_CASE("commands on one id are applied in the order in which they came") {
  simulated_node shop{{}, GENERATE(range(1U, 6U))};
  shop(receive("A", 1));
  std::vector<simulated_node::ticket> sent;
  for (const command& each :
       std::vector<command>{pay{"o"}, reserve{"o", {{"A", 1}}, hold_state::cart}, order{"o"}, ship{"o"},
                            pay{"o"}, cancel{"o"}, ship{"o"}, read_reservation{"o"}}) {
    sent.push_back(shop.send(each));
  }
  std::vector<std::string> seen(sent.size());
  std::ranges::transform(sent, seen.begin(), [&](auto each) { return outcome(shop.await(each)); });
  CHECK(seen == std::vector<std::string>{"unknown_reservation", "cart", "ordered", "wrong_state", "paid",
                                         "wrong_state", "shipped", "shipped"});
}

TEST_CASE("a storm of repeats takes the units once, in few commits") {
  const units stocked = GENERATE(1, 5);
  simulated_node shop;
  shop(receive("A", stocked));
  shop.commits.clear();

  shop.planned.is_ledger_stalled = true;
  std::vector<simulated_node::ticket> sent(500);
  std::ranges::generate(sent, [&] { return shop.send(buy("o", "A", 2)); });
  shop.settle();
  shop.planned.is_ledger_stalled = false;

  CHECK(shop.tally(sent) == outcomes{{stocked == 1 ? "sold_out" : "ordered", 500}});
  CHECK(shop.commits.size() <= 2);
  CHECK(shop.stock("A").ordered == (stocked == 1 ? 0 : 2));
  CHECK(std::ranges::count_if(sent, [&](auto each) {
          const answer reply = shop.await(each);
          return std::holds_alternative<receipt>(reply) && std::get<receipt>(reply).created;
        }) == (stocked == 1 ? 0 : 1));
}

TEST_CASE("large reservations are brought into memory a few at a time") {
  simulated_node shop;
  std::vector<request_line> lines;
  for (int number = 0; number < 2'000; ++number) {
    shop.send(receive(lines.emplace_back(request_line{std::to_string(number), 1}).sku, 100));
  }
  shop.settle();
  std::vector<simulated_node::ticket> sent;

  SECTION("one that is asked for again and again") {
    shop(reserve{"o", lines});
    shop.planned.is_ledger_stalled = true;
    for (int count = 0; count < 40; ++count) sent.push_back(shop.send(pay{"o"}));
  }
  SECTION("many that are asked for at once") {
    for (int count = 0; count < 40; ++count) shop(reserve{std::to_string(count), lines});
    shop.planned.is_ledger_stalled = true;
    for (int count = 0; count < 40; ++count) sent.push_back(shop.send(pay{std::to_string(count)}));
  }
  shop.settle();
  shop.commits.clear();
  shop.planned.is_ledger_stalled = false;
  CHECK(shop.tally(sent) == outcomes{{"paid", 40}});
  CHECK(shop.commits.size() >= 3);
}

TEST_CASE("a brief answer has the state or the totals, and nothing that grows") {
  simulated_node shop;
  shop(receive("A", 5, "east"));
  shop(fresh({.sku = "A", .warehouse = "east", .quotas = {{{"web", 3, 2}}}}));
  const auto brief = std::get<stock_report>(shop.await(shop.send(receive("A", 5), {.is_brief = true})));
  CHECK(brief.warehouses.empty());
  CHECK(brief.total == shop.stock("A"));

  const auto first = shop.send(buy("o", "A"), {.is_brief = true});
  const auto repeat = shop.send(buy("o", "A"));
  CHECK(held(shop.await(first)).empty());
  CHECK(held(shop.await(repeat)) == "A@east:1");

  const auto refused = shop.send(buy("large", "A", 50), {.is_brief = true});
  const auto refused_in_full = shop.send(buy("large", "A", 50));
  CHECK(outcome(shop.await(refused)) == "sold_out");
  CHECK(std::get<problem>(shop.await(refused)).shortages.empty());
  CHECK(std::get<problem>(shop.await(refused_in_full)).shortages.size() == 1);
}

TEST_CASE("a SKU that was sold out sells as soon as it has units again") {
  simulated_node shop;
  shop(receive("A", 1));
  shop(buy("winner", "A"));
  REQUIRE(shop.tally(shop.rush("A", 5)) == outcomes{{"sold_out", 5}});
  REQUIRE(shop.tally(shop.rush("A", 5)) == outcomes{{"sold_out", 5}});
  shop.planned.lost_news = GENERATE(0, 1);
  shop(cancel{"winner"});
  CHECK(shop.tally(shop.rush("A", 5)) == outcomes{{"ordered", 1}, {"sold_out", 4}});
}

TEST_CASE("a command that starts again under a new term is still bound by its key") {
  simulated_node shop;
  shop(receive("A", 2));
  shop(reserve{.id = "theirs", .lines = {{"A", 1}}, .channel = "app"});
  const request_options web{.by = std::make_shared<principal>(principal{"web-key", "web"})};
  tamper(shop.ledger_file(), "UPDATE fence SET token = 0");
  CHECK(outcome(shop.await(shop.send(cancel{"theirs"}, web))) == "forbidden");

  tamper(shop.ledger_file(), "UPDATE fence SET token = 0");
  CHECK(outcome(shop.await(shop.send(buy("ours", "A"), web))) == "ordered");
  CHECK(std::get<movement_page>(shop(list_movements{.reservation = "ours"})).items.at(0).key == "web-key");
}

TEST_CASE("an id is remembered once it has left memory for the index") {
  simulated_node shop;
  shop(receive("A", 9'000));
  REQUIRE(shop.tally(shop.rush("A", 9'000)) == outcomes{{"ordered", 9'000}});
  if (GENERATE(false, true)) shop.crash_and_restart();
  std::vector<simulated_node::ticket> repeats;
  for (int number = 1; number <= 9'000; number += 7)
    repeats.push_back(shop.send(buy(fmt::format("rush-{}", number), "A")));
  CHECK(shop.tally(repeats) == outcomes{{"ordered", std::ssize(repeats)}});
}

TEST_CASE("after a failed commit, a retry takes the units exactly once") {
  simulated_node shop;
  shop(receive("A", 2));
  std::string expected = "unknown_outcome";
  bool is_stored = false;
  SECTION("refused") {
    shop.planned.refused_commits = 1;
    expected = "busy";
  }
  SECTION("unknown, and lost") {
    shop.planned.commits_unknown_and_lost = 1;
  }
  SECTION("unknown, and stored") {
    shop.planned.commits_unknown_but_stored = 1;
    is_stored = true;
  }
  CHECK(outcome(shop(buy("o1", "A"))) == expected);
  CHECK_FALSE(std::get<node_status>(shop(read_status{})).ready);

  CHECK(std::get<receipt>(shop(buy("o1", "A"))).created == !is_stored);
  CHECK(std::get<node_status>(shop(read_status{})).ready);
  CHECK(shop.tally(shop.rush("A", 3)) == outcomes{{"ordered", 1}, {"sold_out", 2}});
}

TEST_CASE("orders that are bound to fail do not make a good one fail") {
  simulated_node shop{{}, GENERATE(range(1U, 11U))};
  shop(receive("A", 1));
  shop(receive("scarce", 1));
  std::vector<simulated_node::ticket> doomed;
  simulated_node::ticket good = 0;
  for (int number = 0; number < 200; ++number) {
    doomed.push_back(shop.send(reserve{fmt::format("d{}", number), {{"A", 1}, {"scarce", 2}}}));
    if (number == 20) good = shop.send(buy("good", "A"));
    shop.step(3);
  }
  CHECK(outcome(shop.await(good)) == "ordered");
  CHECK(shop.tally(doomed) == outcomes{{"sold_out", 200}});
}

TEST_CASE("of crossed orders for the last units, exactly one wins") {
  simulated_node shop{{}, GENERATE(range(1U, 21U))};
  for (const char* sku : {"A", "B"}) {
    shop(receive(sku, 1));
    shop(fresh({.sku = sku, .buckets = 3}));
  }
  std::vector<simulated_node::ticket> sent;
  sent.reserve(16);
  for (int number = 0; number < 16; ++number) {
    sent.push_back(shop.send(reserve{fmt::format("o{}", number),
                                     {{number % 2 == 0 ? "A" : "B", 1}, {number % 2 == 0 ? "B" : "A", 1}}}));
  }
  CHECK(shop.tally(sent) == outcomes{{"ordered", 1}, {"sold_out", 15}});
}

TEST_CASE("a steady stream of write-offs does not starve the buyers") {
  simulated_node shop{{}, GENERATE(range(1U, 6U))};
  shop(receive("A", 10'000));
  std::vector<simulated_node::ticket> early;
  for (int round = 0; round < 400; ++round) {
    shop.send(receive("A", -1));
    if (round < 20) early.push_back(shop.rush("A", 1).front());
    shop.step(4);
  }
  CHECK(std::ranges::all_of(early, [&](auto each) { return shop.is_answered(each); }));
  CHECK(shop.tally(early) == outcomes{{"ordered", 20}});
}

TEST_CASE("a cap per customer holds under a race, and after a restart") {
  simulated_node shop{{}, GENERATE(range(1U, 6U))};
  shop(receive("A", 12));
  shop(fresh({.sku = "A", .buckets = 4}));
  const put_sale launch{{.name = "launch", .sku = "A", .per_customer = 2}};
  shop(launch);
  const auto attempt = [&](int number) {
    return shop.send(reserve{
        .id = fmt::format("o{}", number), .lines = {{"A", 1}}, .customer = fmt::format("u{}", number % 5)});
  };
  std::vector<simulated_node::ticket> sent(100);
  std::ranges::generate(sent, [&, number = 0]() mutable { return attempt(number++); });
  CHECK(shop.tally(sent) == outcomes{{"ordered", 10}, {"limit_reached", 90}});

  shop.crash_and_restart();
  shop(launch);
  CHECK(outcome(shop.await(attempt(100))) == "limit_reached");

  SECTION("a new sale of the same name starts afresh") {
    CHECK(outcome(shop(delete_sale{"launch"})) == "ok");
    CHECK(outcome(shop(read_sale{"launch"})) == "not_found");
    shop(launch);
    CHECK(outcome(shop.await(attempt(100))) == "ordered");
  }
}

}  // namespace
}  // namespace holdfast::testing
