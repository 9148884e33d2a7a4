#include <catch2/catch.hpp>
#include <rapidcheck/catch.h>

#include "support/paper_shop.hpp"
#include "support/random_commands.hpp"

namespace holdfast::testing {
namespace {

/// A shop whose reservation "o" for one unit of A is in `state`.
paper_shop shop_with(const std::string& state) {
  paper_shop shop;
  shop(receive("A", 1));
  shop(reserve{"o", {{"A", 1}}, hold_state::cart});
  if (state == "ordered") shop(order{"o"});
  if (state == "paid" || state == "shipped") shop(pay{"o"});
  if (state == "shipped") shop(ship{"o"});
  if (state == "cancelled") shop(cancel{"o"});
  if (state == "expired" || state == "refund_due") shop.now += 1h;
  if (state == "refund_due") {
    shop(read_reservation{"o"});
    shop(buy("rival", "A"));
    shop(pay{"o"});
  }
  REQUIRE(outcome(shop(read_reservation{"o"})) == state);
  return shop;
}

/// A refusal is marked, since its code may be the name of a state.
std::string after(const std::string& state, const command& request) {
  const answer reply = shop_with(state)(request);
  return (std::holds_alternative<problem>(reply) ? "!" : "") + outcome(reply);
}

TEST_CASE("every step from every state") {
  const std::vector<command> steps{reserve{"o", {{"A", 1}}, hold_state::cart},
                                   order{"o"},
                                   pay{"o"},
                                   ship{"o"},
                                   cancel{"o"},
                                   cancel{"o", true}};
  // clang-format off
  const std::map<std::string, std::vector<std::string>> expected{
      // from          repeat         order          pay            ship            cancel          refund
      {"cart",       {"cart",        "ordered",     "paid",        "!wrong_state", "cancelled",    "cancelled"}},
      {"ordered",    {"ordered",     "ordered",     "paid",        "!wrong_state", "cancelled",    "cancelled"}},
      {"paid",       {"paid",        "paid",        "paid",        "shipped",      "!wrong_state", "cancelled"}},
      {"shipped",    {"shipped",     "shipped",     "shipped",     "shipped",      "!wrong_state", "shipped"}},
      {"expired",    {"!expired",    "!expired",    "paid",        "!expired",     "cancelled",    "cancelled"}},
      {"cancelled",  {"!cancelled",  "!cancelled",  "!cancelled",  "!cancelled",   "cancelled",    "cancelled"}},
      {"refund_due", {"!refund_due", "!refund_due", "!refund_due", "!refund_due",  "refund_due",   "refund_due"}}};
  // clang-format on
  for (const auto& [state, outcomes] : expected) {
    for (std::size_t column = 0; column < steps.size(); ++column) {
      CAPTURE(state, column);
      CHECK(after(state, steps[column]) == outcomes[column]);
    }
  }
}

TEST_CASE("a repeat is compared after summing its lines, in any order") {
  paper_shop shop;
  shop(receive("A", 3));
  shop(receive("B", 1));
  CHECK(held(shop(reserve{"o", {{"B", 1}, {"A", 1}, {"A", 2}}})) == "B@main:1 A@main:3");
  CHECK(outcome(shop(reserve{"o", {{"A", 3}, {"B", 1}}})) == "ordered");

  const reserve same{"o", {{"A", 3}, {"B", 1}}};
  std::vector<reserve> others(6, same);
  others[0].lines[0].quantity = 2;
  others[1].lines[0].warehouse = "main";
  others[2].state = hold_state::cart;
  others[3].channel = "web";
  others[4].customer = "u1";
  others[5].ttl = 5s;
  for (const reserve& other : others) CHECK(outcome(shop(other)) == "id_reused");
}

TEST_CASE("a cancel that overtakes its order wins") {
  paper_shop shop;
  shop(receive("A", 1));
  CHECK(outcome(shop(pay{"o"})) == "unknown_reservation");
  CHECK(outcome(shop(cancel{"o"})) == "cancelled");
  CHECK(std::get<problem>(shop(buy("o", "A"))).code == problem_code::cancelled);
  CHECK(shop.stock("A").available == 1);
}

TEST_CASE("deadlines follow the state") {
  paper_shop shop;
  shop(receive("A", 1));
  const auto deadline = [&](const command& request) {
    return std::get<receipt>(shop(request)).hold.expires_at;
  };
  CHECK(deadline(reserve{"o", {{"A", 1}}, hold_state::cart}) == opening_time + 30min);
  shop.now += 30min - 1ms;
  CHECK(deadline(order{"o"}) == shop.now + 15min);
  CHECK(deadline(order{"o", 1h}) == shop.now + 15min);
  CHECK_FALSE(deadline(pay{"o"}));
}

TEST_CASE("a late payment chooses warehouses afresh, except those that were named") {
  paper_shop shop;
  shop(receive("A", 2, "east"));
  shop(receive("A", 2, "west"));
  REQUIRE(held(shop(reserve{"o", {{"A", 1}, {"A", 1, "east"}}})) == "A@east:2");
  shop.now += 1h;
  shop(read_reservation{"o"});

  SECTION("with the named unit still there") {
    shop(buy("rival", "A", 1));
    CHECK(held(shop(pay{"o"})) == "A@east:1 A@west:1");
  }
  SECTION("without it") {
    shop(buy("rival", "A", 2));
    CHECK(outcome(shop(pay{"o"})) == "refund_due");
    CHECK(shop.stock("A").available == 2);
  }
}

void assert_units_are_conserved(const paper_shop& shop) {
  std::map<std::pair<sku_name, warehouse_name>, levels> in_reservations;
  for (const auto& [key, stored] : shop.records) {
    const auto* hold = std::get_if<reservation>(&stored);
    if (hold == nullptr) continue;
    for (const reservation_line& line : hold->lines) {
      in_reservations[{line.sku, line.warehouse}].move(account::free, account_of(hold->state), line.held);
    }
  }
  auto moved = shop.moved;
  for (const auto& [sku, stock] : shop.skus) {
    for (const warehouse_stock& local : stock.warehouses) {
      levels expected = in_reservations[{sku, local.warehouse}];
      expected.on_hand = local.level.on_hand;
      RC_ASSERT(local.level == expected);
      RC_ASSERT(local.level == (moved[{sku, local.warehouse}]));
      RC_ASSERT(local.shared() >= 0);
    }
    const stock_figures sum = shop.stock(sku);
    RC_ASSERT(sum.on_hand == sum.available + sum.safety + sum.cart + sum.ordered + sum.paid - sum.shortfall);
  }
}

TEST_CASE("whatever the commands") {
  const auto play = [](auto check) {
    random_commands commands{
        *rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>()))};
    paper_shop shop;
    for (int count = *rc::gen::inRange(1, 120); count > 0; --count) {
      shop.now += millis{commands.below(40)};
      const command request = commands.next_on_record();
      check(shop, request, shop(request));
    }
  };

  rc::prop("units are conserved", [&] {
    play([](paper_shop& shop, const command&, const answer&) { assert_units_are_conserved(shop); });
  });

  rc::prop("a repeat moves nothing, and gets the same answer", [&] {
    play([](paper_shop& shop, const command& request, const answer& first) {
      const std::size_t length = shop.journal_length;
      RC_ASSERT(outcome(shop(request)) == outcome(first));
      RC_ASSERT(shop.journal_length == length);
    });
  });
}

}  // namespace
}  // namespace holdfast::testing
