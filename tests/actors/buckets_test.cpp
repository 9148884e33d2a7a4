#include <catch2/catch.hpp>

#include "support/simulated_node.hpp"

namespace holdfast::testing {
namespace {

TEST_CASE("a SKU splits when it turns hot, merges when it cools, and leaves memory when idle") {
  simulated_node shop{{.buckets = {.split_rate = 100, .most = 4, .cool = 2s, .idle = 10s}}};
  shop(receive("A", 1'000));
  CHECK(shop.buckets() == 0);
  shop(buy("first", "A"));
  CHECK(shop.buckets() == 1);

  shop.rush("A", 250);
  shop.wait(1'100ms);
  CHECK(shop.buckets() == 3);
  shop.rush("A", 600);
  shop.wait(1'100ms);
  CHECK(shop.buckets() == 4);

  shop.wait(6s);
  CHECK(shop.buckets() == 1);
  shop.wait(7s);
  CHECK(shop.buckets() == 0);
  CHECK(shop.tally(shop.rush("A", 200)) == outcomes{{"ordered", 149}, {"sold_out", 51}});
}

TEST_CASE("a policy pins the number of buckets, until it lets go") {
  simulated_node shop;
  shop(receive("A", 10));
  shop(fresh({.sku = "A", .buckets = 16}));
  shop(buy("o1", "A"));
  shop.wait(20s);
  CHECK(shop.buckets() == 16);
  shop(fresh({.sku = "A", .buckets = 0}));
  shop.wait(2s);
  CHECK(shop.buckets() == 1);
}

TEST_CASE("past the limit of SKUs in memory, the least recently used leave") {
  simulated_node shop{{.buckets = {.resident_skus = 3}}};
  for (int number = 0; number < 10; ++number) {
    shop(receive(std::to_string(number), 2));
    shop.rush(std::to_string(number), 1);
  }
  shop.wait(3s);
  CHECK(shop.buckets() == 3);
  for (int number = 0; number < 10; ++number) {
    CHECK(shop.tally(shop.rush(std::to_string(number), 2)) == outcomes{{"ordered", 1}, {"sold_out", 1}});
  }
}

TEST_CASE("the seldom sold SKUs of a wide catalogue sell exactly, with no bucket") {
  simulated_node shop{{.buckets = {.eager_skus = 2}}, GENERATE(range(1U, 4U))};
  for (int number = 0; number < 10; ++number) shop(receive(std::to_string(number), 3));
  std::vector<simulated_node::ticket> sent;
  sent.reserve(50);
  for (int number = 0; number < 50; ++number)
    sent.push_back(shop.rush(std::to_string(number % 10), 1).front());
  CHECK(shop.tally(sent) == outcomes{{"ordered", 30}, {"sold_out", 20}});
  CHECK(shop.buckets() == 2);

  for (int number = 1; number <= 50; ++number) shop(cancel{fmt::format("rush-{}", number)});
  CHECK(std::get<reconciliation>(shop(reconcile{})).differences.empty());
  CHECK(shop.tally(shop.rush("9", 4)) == outcomes{{"ordered", 3}, {"sold_out", 1}});
  CHECK(shop.buckets() == 2);
}

TEST_CASE("a SKU without a bucket gets one when it is in demand, and keeps every unit") {
  simulated_node shop{{.buckets = {.eager_skus = 0}}};
  shop(receive("A", 300));
  for (int second = 0; second < 3; ++second) {
    shop.rush("A", 60);
    shop.wait(1s);
  }
  CHECK(shop.buckets() == 0);
  CHECK(shop.tally(shop.rush("A", 150)) == outcomes{{"ordered", 120}, {"sold_out", 30}});
  CHECK(shop.buckets() == 1);
}

TEST_CASE("units are gathered for an order that is larger than any bucket") {
  simulated_node shop;
  shop(receive("A", 100));
  shop(fresh({.sku = "A", .buckets = 8}));
  shop(buy("small", "A"));
  CHECK(shop.gathers == 0);
  CHECK(outcome(shop(buy("large", "A", 99))) == "ordered");
  CHECK(shop.gathers == 8);

  SECTION("and an empty SKU's buckets then refuse by themselves") {
    CHECK(shop.tally(shop.rush("A", 100)) == outcomes{{"sold_out", 100}});
    CHECK(shop.gathers == 8);
  }
}

TEST_CASE("a bucket is refilled before it runs dry") {
  simulated_node shop;
  shop(receive("A", 2'000));
  shop(fresh({.sku = "A", .buckets = 2}));
  shop(buy("most of one share", "A", 900));
  CHECK(shop.gathers == 2);
  // Each now has 550, and needs no help with this.
  shop(buy("o2", "A", 400));
  shop(buy("o3", "A", 400));
  CHECK(shop.gathers == 2);
}

TEST_CASE("a split SKU falls to the next warehouse only when the first is empty") {
  simulated_node shop{{}, GENERATE(range(1U, 6U))};
  shop(receive("A", 5, "east"));
  shop(receive("A", 50, "west"));
  shop(fresh({.sku = "A", .warehouse = "east", .buckets = 8}));
  for (int number = 0; number < 7; ++number) {
    CHECK(held(shop(buy(std::to_string(number), "A"))) == (number < 5 ? "A@east:1" : "A@west:1"));
  }
  shop(cancel{"0"});
  CHECK(held(shop(buy("again", "A"))) == "A@east:1");
}

TEST_CASE("channels sell their quotas, the shared pool and what is lent, and nothing else") {
  simulated_node shop{{}, GENERATE(range(1U, 6U))};
  shop(receive("A", 1'000));
  shop(fresh({.sku = "A",
              .quotas = {{kept("tmall", 400), {"jd", 300, 250}, {"live", 200, 200, false}}},
              .buckets = 4}));
  std::map<channel_name, std::vector<simulated_node::ticket>> sent;
  for (int number = 0; number < 1'200; ++number) {
    const channel_name channel = number % 3 == 0 ? "live" : "tmall";
    sent[channel].push_back(
        shop.send(reserve{.id = std::to_string(number), .lines = {{"A", 1}}, .channel = channel}));
    shop.step(2);
  }
  CHECK(shop.tally(sent["tmall"]) == outcomes{{"ordered", 550}, {"sold_out", 250}});
  CHECK(shop.tally(sent["live"]) == outcomes{{"ordered", 200}, {"sold_out", 200}});
  CHECK(shop.stock("A").quotas.at("jd") == 250);
}

TEST_CASE("a quota that has ended is sold to anyone") {
  simulated_node shop;
  shop(receive("A", 10));
  shop(fresh({.sku = "A", .quotas = {{{"live", 10, 10, true, opening_time + 1s}}}, .buckets = 2}));
  CHECK(outcome(shop(buy("o1", "A", 10))) == "sold_out");
  shop.wait(1s);
  CHECK(shop.stock("A").shared == 10);
  CHECK(outcome(shop(buy("o1", "A", 10))) == "ordered");
}

TEST_CASE("a sale ends at exactly the last unit, whatever is lost in the middle") {
  simulated_node shop{{}, GENERATE(range(1U, 6U))};
  shop(receive("A", 300));
  shop(fresh({.sku = "A", .buckets = 4}));
  std::vector<simulated_node::ticket> sent = shop.rush("A", 200);
  while (!shop.is_answered(sent.front())) shop.step(1);

  SECTION("a bucket") {
    shop.kill_bucket();
  }
  SECTION("the quota manager") {
    shop.kill_quota_manager();
  }
  SECTION("grants") {
    shop.planned.lost_grants = 5;
  }
  std::ranges::copy(shop.rush("A", 200), std::back_inserter(sent));

  CHECK(shop.tally(sent) == outcomes{{"ordered", 300}, {"sold_out", 100}});
  shop.wait(2s);
  CHECK(shop.buckets() == 4);
  CHECK(shop.audit().empty());
}

TEST_CASE("a bucket with units that do not exist cannot oversell") {
  simulated_node shop;
  shop(receive("A", 10));
  shop(buy("first", "A"));
  shop.plant_drift(50);
  CHECK(shop.tally(shop.rush("A", 60)) == outcomes{{"ordered", 9}, {"sold_out", 51}});
}

TEST_CASE("a credit that was lost strands no unit") {
  simulated_node shop;
  shop(receive("A", 1));
  shop(buy("o1", "A"));
  shop.planned.lost_news = 1;
  shop(cancel{"o1"});
  REQUIRE(shop.planned.lost_news == 0);
  CHECK(outcome(shop(buy("o2", "A"))) == "ordered");
}

}  // namespace
}  // namespace holdfast::testing
