#include <catch2/catch.hpp>

#include "support/random_commands.hpp"
#include "support/simulated_node.hpp"

namespace holdfast::testing {
namespace {

/// Sends a random mix without waiting for answers, and calls `meddle` after each command.
std::vector<std::pair<command, simulated_node::ticket>> run_traffic(simulated_node& shop,
                                                                    random_commands& mix,
                                                                    const std::function<void()>& meddle) {
  std::vector<std::pair<command, simulated_node::ticket>> sent;
  for (int count = 0; count < 400; ++count) {
    const command request = mix.next();
    sent.emplace_back(request, shop.send(request));
    shop.step(mix.below(12));
    if (mix.below(25) == 0) shop.wait(millis{mix.below(150)});
    meddle();
  }
  return sent;
}

void strike(simulated_node& shop, std::int64_t fault) {
  switch (fault) {
    case 0: return shop.kill_bucket();
    case 1: return shop.kill_quota_manager();
    case 2: return shop.crash_and_restart(20ms);
    case 3: ++shop.planned.lost_grants; return;
    case 4: ++shop.planned.lost_news; return;
    case 5: ++shop.planned.refused_commits; return;
    case 6: ++shop.planned.commits_unknown_but_stored; return;
    case 7: ++shop.planned.commits_unknown_and_lost; return;
    default: return;
  }
}

/// A reservation takes from free stock when it is made, and once more only if it is paid after expiring.
void check_taken_once(simulated_node& shop, const reserve& request) {
  const auto rows = std::get<movement_page>(shop(list_movements{.reservation = request.id})).items;
  units wanted = 0;
  for (const request_line& line : request.lines) wanted += line.quantity;
  units holding = 0;
  units most = 0;
  for (const movement& row : rows) {
    holding += row.source == account::free ? row.quantity : row.target == account::free ? -row.quantity : 0;
    most = std::max(most, holding);
  }
  CAPTURE(request.id.text());
  REQUIRE(most == wanted);
}

void check_every_unit_can_be_sold(simulated_node& shop) {
  for (const sku_name& sku : random_commands::skus) {
    const stock_figures stock = shop.stock(sku);
    REQUIRE(stock.cart + stock.ordered == 0);
    for (const std::optional<channel_name>& channel : {std::optional<channel_name>{}, {"web"}, {"shop"}}) {
      const units sellable = figures(shop(read_stock{.sku = sku, .channel = channel})).sellable;
      const reservation_id id = fmt::format("last {} {}", sku, channel.value_or(""));
      REQUIRE(outcome(shop(reserve{.id = id, .lines = {{sku, sellable + 1}}, .channel = channel})) ==
              "sold_out");
      if (sellable == 0) continue;
      REQUIRE(outcome(shop(reserve{.id = id, .lines = {{sku, sellable}}, .channel = channel})) == "ordered");
    }
  }
}

TEST_CASE("passes under heavy traffic raise no false alarm, and nobody is told busy") {
  const std::uint64_t seed = GENERATE(range(1U, 31U));
  CAPTURE(seed);
  simulated_node shop{{}, seed};
  random_commands mix{seed};
  std::vector<simulated_node::ticket> passes;
  const auto sent = run_traffic(shop, mix, [&] {
    if (mix.below(5) == 0) passes.push_back(shop.send(reconcile{}));
  });
  for (const auto each : passes) REQUIRE(std::get<reconciliation>(shop.await(each)).differences.empty());
  for (const auto& [request, ticket] : sent) REQUIRE(outcome(shop.await(ticket)) != "busy");
}

TEST_CASE("through crashes, lost messages and failed commits, no unit is sold twice or stranded") {
  const std::uint64_t seed = GENERATE(range(1U, 31U));
  CAPTURE(seed);
  simulated_node shop{{}, seed};
  random_commands mix{seed};
  const auto sent = run_traffic(shop, mix, [&] { strike(shop, mix.below(150)); });
  shop.planned = {};
  shop.wait(5s);

  int confirmed = 0;
  for (const auto& [request, ticket] : sent) {
    const auto* wanted = std::get_if<reserve>(&request);
    if (wanted == nullptr || !shop.is_answered(ticket) ||
        !std::holds_alternative<receipt>(shop.await(ticket)))
      continue;
    const answer repeat = shop(request);
    REQUIRE_FALSE((std::holds_alternative<receipt>(repeat) && std::get<receipt>(repeat).created));
    check_taken_once(shop, *wanted);
    ++confirmed;
  }
  CHECK(confirmed > 0);
  check_every_unit_can_be_sold(shop);
  CHECK(shop.audit().empty());
}

}  // namespace
}  // namespace holdfast::testing
