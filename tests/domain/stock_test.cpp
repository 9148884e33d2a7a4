#include <catch2/catch.hpp>

#include "support/paper_shop.hpp"

namespace holdfast::testing {
namespace {

reserve on_channel(reserve request, channel_name channel) {
  request.channel = std::move(channel);
  return request;
}

using quota_figures = std::map<channel_name, units>;

TEST_CASE("a loss comes out of shared units, then quotas, then safety, then is a shortfall") {
  paper_shop shop;
  shop(receive("A", 20));
  shop(buy("o1", "A", 4));
  shop(fresh({.sku = "A", .safety = 3, .quotas = {{kept("web", 8)}}}));
  REQUIRE(shop.stock("A").shared == 5);

  CHECK(figures(shop(receive("A", -5))).quotas.at("web") == 8);
  CHECK(figures(shop(receive("A", -8))).safety == 3);
  CHECK(figures(shop(receive("A", -3))).shortfall == 0);
  CHECK(figures(shop(receive("A", -3))) ==
        stock_figures{.on_hand = 1, .ordered = 4, .shortfall = 3, .quotas = {{"web", 0}}});
  CHECK(outcome(shop(receive("A", -2))) == "not_on_hand");

  SECTION("units that come back clear the shortfall and refill safety before any is sold") {
    CHECK(figures(shop(receive("A", 5))).safety == 2);
    CHECK(outcome(shop(buy("o2", "A"))) == "sold_out");
    CHECK(figures(shop(receive("A", 2))).shared == 1);
  }
  SECTION("goods that are not on hand cannot ship") {
    shop(pay{"o1"});
    CHECK(outcome(shop(ship{"o1"})) == "not_on_hand");
    CHECK(shop.stock("A").paid == 4);
  }
}

TEST_CASE("a loss is shared among quotas by largest remainder") {
  paper_shop shop;
  shop(receive("A", 10));
  shop(fresh({.sku = "A", .quotas = {{kept("a", 5), kept("b", 3), kept("c", 2)}}}));
  // The exact shares of 3 are 1.5, 0.9 and 0.6.
  CHECK(figures(shop(receive("A", -3))).quotas == quota_figures{{"a", 4}, {"b", 2}, {"c", 1}});
}

TEST_CASE("the largest quotas share a loss without overflow") {
  paper_shop shop;
  shop(receive("A", quantity_max));
  shop(receive("A", quantity_max));
  shop(fresh({.sku = "A", .quotas = {{kept("a", quantity_max), kept("b", quantity_max)}}}));
  CHECK(figures(shop(receive("A", -quantity_max))).quotas ==
        quota_figures{{"a", quantity_max / 2}, {"b", quantity_max / 2}});
}

TEST_CASE("a warehouse holds no more than its limit") {
  warehouse_stock full{.warehouse = "main", .level = {.on_hand = on_hand_max - 1}};
  CHECK_FALSE(adjust_on_hand(full, 1));
  CHECK(adjust_on_hand(full, 1).value().code == problem_code::invalid);
  CHECK(full.level.on_hand == on_hand_max);
}

TEST_CASE("a refused stock call creates and changes nothing") {
  paper_shop shop;
  CHECK(outcome(shop(receive("A", -1))) == "not_on_hand");
  CHECK(shop.skus.empty());

  shop(receive("A", 10));
  CHECK(outcome(shop(fresh({.sku = "A", .safety = 4, .quotas = {{kept("web", 7)}}}))) == "over_allocated");
  CHECK(shop.stock("A").available == 10);
}

TEST_CASE("freed units go back to the channel's own quota, and borrowed ones to the shared pool") {
  paper_shop shop;
  shop(receive("A", 10));
  shop(fresh({.sku = "A", .quotas = {{kept("web", 3), {"shop", 5, 1}}}}));
  REQUIRE(outcome(shop(on_channel(buy("o1", "A", 9), "web"))) == "ordered");
  CHECK(shop.stock("A").quotas == quota_figures{{"shop", 1}, {"web", 0}});

  SECTION("while the quota exists") {
    shop(cancel{"o1"});
    CHECK(shop.stock("A").quotas == quota_figures{{"shop", 1}, {"web", 3}});
    CHECK(shop.stock("A").shared == 6);
  }
  SECTION("once it is gone") {
    shop(fresh({.sku = "A", .quotas = std::vector<quota>{}}));
    shop(cancel{"o1"});
    CHECK(shop.stock("A").shared == 10);
  }
}

TEST_CASE("a quota ends at its time") {
  paper_shop shop;
  shop(receive("A", 5));
  shop(fresh({.sku = "A", .quotas = {{{"live", 5, 5, false, opening_time + 1h}}}}));
  shop.now += 1h - 1ms;
  CHECK(outcome(shop(buy("o1", "A"))) == "sold_out");
  shop.now += 1ms;
  CHECK(outcome(shop(buy("o1", "A"))) == "ordered");
  CHECK(shop.stock("A").quotas.empty());
}

TEST_CASE("a stock call's id is spent once, within its SKU") {
  paper_shop shop;
  const adjust delivery{"PO-1", "A", 5};
  shop(delivery);
  CHECK(figures(shop(delivery)).on_hand == 5);
  CHECK(outcome(shop(adjust{"PO-1", "A", 6})) == "id_reused");
  CHECK(outcome(shop(set_policy{.id = "PO-1", .sku = "A", .safety = 1})) == "id_reused");
  CHECK(figures(shop(adjust{"PO-1", "B", 6})).on_hand == 6);
}

TEST_CASE("a SKU at the limit of warehouses has room only in those that it has") {
  sku_stock full{"A"};
  for (std::size_t number = 1; number < warehouses_per_sku_max; ++number)
    full.warehouses.push_back({fmt::format("{:04}", number)});
  CHECK_FALSE(full.check_room("last"));
  full.warehouses.push_back({"last"});
  CHECK_FALSE(full.check_room("0042"));
  CHECK(full.check_room("one more").value().code == problem_code::too_large);
}

}  // namespace
}  // namespace holdfast::testing
