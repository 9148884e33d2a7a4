#include <catch2/catch.hpp>
#include <rapidcheck/catch.h>

#include "holdfast/domain/stock/share.hpp"
#include "support/paper_shop.hpp"

namespace holdfast::testing {
namespace {

units pick(units least, units most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

sku_stock any_stock() {
  sku_stock stock{.sku = "A"};
  for (const char* warehouse : {"east", "north", "west"}) {
    warehouse_stock local{warehouse, {.on_hand = pick(0, 12)}, 0, pick(0, 1)};
    for (const char* channel : {"shop", "web"}) {
      if (pick(0, 1) == 0) continue;
      local.quotas.push_back({channel, pick(0, 8), pick(0, 8), pick(0, 3) > 0});
      local.level.on_hand += local.quotas.back().unsold;
    }
    stock.warehouses.push_back(local);
  }
  return stock;
}

demand any_demand() {
  demand wanted{*rc::gen::element<std::optional<channel_name>>(std::nullopt, "shop", "web"), pick(1, 6)};
  if (pick(0, 3) == 0)
    wanted.named.push_back({*rc::gen::element<warehouse_name>("east", "west"), pick(1, 4)});
  return wanted;
}

TEST_CASE("an order prefers one warehouse, and splits only when it must") {
  paper_shop shop;
  shop(receive("A", 1, "east"));
  shop(receive("A", 3, "north"));
  shop(receive("A", 3, "west"));
  CHECK(held(shop(buy("o1", "A", 2))) == "A@north:2");
  CHECK(held(shop(buy("o2", "A", 4))) == "A@east:1 A@north:1 A@west:2");
}

TEST_CASE("a policy's priority beats the settings', which beat the name") {
  paper_shop shop;
  for (const char* warehouse : {"east", "north", "west"}) shop(receive("A", 5, warehouse));
  shop.priorities = {{"east", 2}, {"north", 1}};
  CHECK(held(shop(buy("o1", "A"))) == "A@west:1");
  shop(fresh({.sku = "A", .warehouse = "east", .priority = -1}));
  CHECK(held(shop(buy("o2", "A"))) == "A@east:1");
}

TEST_CASE("lines that name a warehouse are served first") {
  paper_shop shop;
  shop(receive("A", 2, "east"));
  shop(receive("A", 2, "west"));
  CHECK(outcome(shop(reserve{"o1", {{"A", 1, "south"}}})) == "sold_out");
  CHECK(held(shop(reserve{"o1", {{"A", 2}, {"A", 2, "east"}}})) == "A@east:2 A@west:2");
}

TEST_CASE("sold out names every SKU that is short") {
  paper_shop shop;
  for (const char* sku : {"A", "B", "C"}) shop(receive(sku, 2));
  const answer reply = shop(reserve{"o1", {{"C", 3}, {"B", 1}, {"A", 5}}});
  CHECK(std::get<problem>(reply).shortages == std::vector<shortage>{{"C", 3, 2}, {"A", 5, 2}});
  CHECK(shop.stock("B").available == 2);
}

TEST_CASE("splitting a SKU into shares changes no answer") {
  rc::prop("a share that decides, decides as the whole stock would", [] {
    const sku_stock stock = any_stock();
    const pool_layout layout = layout_of(stock, {});
    pool_units whole = unsold_of(stock);
    std::vector<share> shares;
    for (const pool_units& own : split_evenly(whole, pick(1, 3))) shares.emplace_back(layout, own, whole);

    for (int request = 0; request < 12; ++request) {
      const demand wanted = any_demand();
      const share::result result = shares[pick(0, std::ssize(shares) - 1)].take(wanted);
      if (result.outcome == share::verdict::undecided) {
        RC_ASSERT(shares.size() > 1U);
      } else {
        RC_ASSERT(allocate(layout, whole, wanted).value_or(portions{}) == result.parts);
      }
    }

    pool_units left(whole.size());
    for (const share& each : shares) add(left, each.own());
    RC_ASSERT(left == whole);
  });
}

}  // namespace
}  // namespace holdfast::testing
