#include <catch2/catch.hpp>

#include "support/simulated_node.hpp"

namespace holdfast::testing {
namespace {

TEST_CASE_METHOD(simulated_node, "a long poll ends at the next commit, or else on time") {
  (*this)(receive("A", 5));
  const ticket quiet = send(list_events{.after = std::nullopt, .wait = 2s});
  wait(1900ms);
  CHECK_FALSE(is_answered(quiet));
  wait(200ms);
  REQUIRE(is_answered(quiet));
  const auto empty = std::get<event_page>(await(quiet));
  CHECK(empty.items.empty());

  const ticket woken = send(list_events{.after = empty.next, .wait = 60s});
  wait(1s);
  (*this)(buy("o", "A"));
  wait(50ms);
  REQUIRE(is_answered(woken));
  CHECK(type_of(std::get<event_page>(await(woken)).items.at(0)) == "holdfast.reservation.ordered");
}

TEST_CASE_METHOD(simulated_node, "pages of large events are short, and skip none") {
  reserve large;
  std::vector<ticket> receipts;
  for (int number = 0; number < 1'000; ++number) {
    large.lines.push_back({fmt::format("{:0120}", number), 1});
    receipts.push_back(send(receive(large.lines.back().sku, 100)));
  }
  REQUIRE(tally(receipts) == outcomes{{"ok", 1'000}});
  auto page = std::get<event_page>((*this)(list_events{.after = std::nullopt}));
  for (int number = 0; number < 10; ++number) {
    large.id = std::to_string(number);
    (*this)(large);
  }
  std::string subjects;
  do {
    page = std::get<event_page>((*this)(list_events{page.next}));
    CHECK(page.items.size() < 10);
    for (const event& change : page.items) subjects += subject_of(change);
  } while (!page.items.empty());
  CHECK(subjects == "0123456789");
}

TEST_CASE_METHOD(simulated_node, "an expiry is nobody's doing, even if a request finds it") {
  const request_options by_shop{.by = std::make_shared<principal>(principal{"shop"})};
  (*this)(receive("A", 5));
  await(send(reserve{.id = "o", .lines = {{"A", 1}}, .ttl = 10ms}, by_shop));
  planned.dropped_deadlines = 1;
  wait(100ms);
  await(send(pay{"o"}, by_shop));
  std::vector<std::optional<key_name>> keys;
  const auto page = std::get<movement_page>((*this)(list_movements{.reservation = "o"}));
  keys.reserve(page.items.size());
  for (const movement& row : page.items) keys.push_back(row.key);
  CHECK(keys == std::vector<std::optional<key_name>>{"shop", std::nullopt, "shop"});
}

TEST_CASE_METHOD(simulated_node, "a watched SKU's sales and refusals are counted") {
  (*this)(receive("A", 3));
  (*this)(read_activity{"A"});
  tally(rush("A", 5));
  (*this)(buy("rush-1", "A"));
  const node_activity seen = std::get<sku_activity>((*this)(read_activity{"A"})).nodes.at(0);
  CHECK(std::tuple{seen.sold, seen.refused, seen.buckets} == std::tuple{3, 2, 1});
}

}  // namespace
}  // namespace holdfast::testing
