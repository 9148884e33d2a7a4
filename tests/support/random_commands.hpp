#pragma once

#include <array>
#include <random>

#include "support/vocabulary.hpp"

namespace holdfast::testing {

/// A seeded mix of every command, on so few SKUs and ids that they keep meeting.
class random_commands {
public:
  static constexpr millis ttl_max{900};
  static inline const std::vector<sku_name> skus{"A", "B", "C"};

  /// Its rules never change, and the other comes and goes.
  static inline const sale standing_sale{.name = "standing", .sku = "C", .per_customer = 6};
  static inline const sale_name passing_sale = "passing";

  explicit random_commands(std::uint64_t seed) : random_(seed) {}

  std::int64_t below(std::int64_t bound) { return static_cast<std::int64_t>(random_() % bound); }

  command next() {
    switch (below(20)) {
      case 0: return read_stock{sku()};
      case 1:
      case 2: return rare();
      default: return next_on_record();
    }
  }

  /// Only commands on a reservation or a stock call.
  command next_on_record() {
    switch (below(29)) {
      case 0:
      case 1:
      case 2: return adjust{change(), sku(), 1 + below(12), warehouse()};
      case 3: return adjust{change(), sku(), -1 - below(4), warehouse()};
      case 4: return policy();
      case 5: return order{recent_id(), ttl()};
      case 6:
      case 7: return pay{recent_id()};
      case 8: return ship{recent_id(), below(2) == 0 ? std::optional{soon()} : std::nullopt};
      case 9: return cancel{recent_id(), below(2) == 0, below(4) > 0};
      case 11: return ship{recent_id(), {}, one_unit()};
      case 12: return cancel{recent_id(), true, below(4) > 0, one_unit()};
      case 13: return return_goods{recent_id(), one_unit(), below(4) > 0, maybe_warehouse()};
      case 14:
      case 15: return edit{recent_id(), {change(), lines()}};
      case 16: return extend{recent_id(), ttl()};
      case 17: return count();
      case 18: return transfer_stock{change(), sku(), 1 + below(3), "east", "west"};
      case 19: return quota_move();
      case 10: return read_reservation{recent_id()};
      default: return reservation();
    }
  }

private:
  sku_name sku() { return skus[below(std::ssize(skus))]; }
  warehouse_name warehouse() { return std::array{"east", "west", "central"}.at(below(5) / 2); }
  std::optional<warehouse_name> maybe_warehouse() {
    return below(4) == 0 ? std::optional{warehouse()} : std::nullopt;
  }
  customer_id customer() { return fmt::format("u{}", below(6)); }
  reservation_id recent_id() { return fmt::format("o{}", ids_ - below(8)); }
  change_id change() { return fmt::format("c{}", ++changes_); }
  millis ttl() { return millis{1 + below(ttl_max.count())}; }
  instant soon() { return opening_time + millis{below(5'000)}; }

  command rare() {
    switch (below(21)) {
      case 0: return put_sale{standing_sale};
      case 1: return put_sale{{passing_sale, "B", "web", opening_time, soon() + 1ms, 1 + below(5)}};
      case 2: return delete_sale{passing_sale};
      case 3: return read_sale{passing_sale};
      case 4: return list_stock{};
      case 5: return list_movements{.sku = sku(), .limit = 5};
      case 6: return read_reconciliation{};
      case 7: return read_status{};
      case 8: return list_reservations{.sku = sku(), .states = {hold_state::paid}};
      case 9: return list_reservations{.customer = customer()};
      case 10: return list_holders{sku()};
      case 11: return read_history{sku()};
      case 12: return list_shortfalls{};
      case 13: return read_policies{sku()};
      case 14: return count_batch{{count(), count()}, below(3) == 0};
      case 15: return list_events{below(2) == 0 ? std::optional{bookmark{}} : std::nullopt, 20, ttl()};
      case 16: return list_subscribers{};
      case 17: return read_activity{sku()};
      case 18: return read_metrics{};
      default: return reconcile{};
    }
  }

  reserve reservation() {
    reserve request{.id = below(8) == 0 ? recent_id() : fmt::format("o{}", ++ids_),
                    .state = static_cast<hold_state>(below(3)),
                    .customer = customer(),
                    .ttl = ttl()};
    if (below(2) == 0) request.channel = below(2) == 0 ? "web" : "shop";
    request.lines = lines();
    request.already_sold = request.state == hold_state::paid && below(5) == 0;
    // It would be let past the standing sale's cap.
    if (request.already_sold) request.customer.reset();
    return request;
  }

  std::vector<request_line> lines() {
    std::vector<request_line> wanted(1 + below(3));
    for (request_line& line : wanted) line = {sku(), 1 + below(3), maybe_warehouse()};
    return wanted;
  }

  step_lines one_unit() { return {change(), {{sku(), 1, maybe_warehouse()}}}; }

  count_stock count() {
    return {change(), sku(), below(25), warehouse(), below(2) == 0 ? std::optional{soon()} : std::nullopt};
  }

  move_quota quota_move() {
    move_quota call{change(), sku(),
                    1,        below(2) == 0 ? std::optional<channel_name>{"web"} : std::nullopt,
                    "shop",   warehouse()};
    if (below(2) == 0) std::swap(call.from, call.to);
    return call;
  }

  set_policy policy() {
    set_policy call{change(), sku(), warehouse(), below(3), below(2), {}, below(7)};
    if (below(2) == 0) return call;
    call.quotas = {{"shop", below(4), below(4), true, below(3) == 0 ? std::optional{soon()} : std::nullopt},
                   {"web", below(4), below(4), below(3) > 0}};
    return call;
  }

  std::mt19937_64 random_;
  std::int64_t ids_ = 0;
  std::int64_t changes_ = 0;
};

}  // namespace holdfast::testing
