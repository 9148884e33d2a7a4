#pragma once

#include "support/random_values.hpp"

namespace holdfast::testing {

/// A seeded mix of every command of its themes.
class random_commands : public random_values {
public:
  /// Its rules never change, and the other comes and goes.
  static inline const sale standing_sale{.name = "standing", .sku = "C", .per_customer = 6};
  static inline const sale_name passing_sale = "passing";

  explicit random_commands(std::uint64_t seed, themes chosen = {}) : random_values(seed, chosen) {}

  command next() {
    switch (below(20)) {
      case 0: return one_in(2) ? command{read_stock{sku()}} : availability();
      case 1:
      case 2: return rare();
      default: return next_on_record();
    }
  }

  /// Only commands on a reservation, a stock call or a definition.
  command next_on_record() {
    if (on.places && one_in(25)) return warehouse_call();
    if (on.kits && one_in(30)) return kit_call();
    if (on.paperwork && one_in(30)) return unship{recent_id(), one_in(2) ? one_unit() : step_lines{change()}};
    if (on.carts && one_in(7)) return cart();
    if (on.supply && one_in(12)) return supply_call();
    if (on.supply && one_in(10)) return preorder();
    if (on.drops && one_in(8)) return waiter();
    return plain();
  }

  put_warehouse warehouse_rules(const warehouse_name& name) {
    put_warehouse call{{name, !one_in(4), {}, maybe(2, below(3))}, maybe(2, change())};
    if (one_in(4))
      call.rules.channels = one_in(4) ? std::vector<channel_name>{"shop", "web"} : std::vector{channel()};
    return call;
  }

  put_kit kit_rules(const sku_name& name) {
    put_kit call{{name, {{sku(), 1 + below(2)}}}, maybe(2, change())};
    if (const sku_name other = sku(); other != call.rules.components.front().sku)
      call.rules.components.push_back({other, 1});
    return call;
  }

  set_delivery expectation() {
    return {change(), queued_sku(), delivery(), below(12), warehouse(), maybe(2, soon() + 2s)};
  }

private:
  command plain() {
    switch (below(29)) {
      case 0:
      case 1:
      case 2: return receipt_of(sku());
      case 3: return adjust{change(), sku(), -1 - below(4), warehouse(), {}, happened_at()};
      case 4: return policy();
      case 5: return order{recent_id(), ttl()};
      case 6:
      case 7: return pay{recent_id()};
      case 8: return ship{recent_id(), maybe(2, soon()), {}, maybe(2, change())};
      case 9: return cancellation(one_in(2), {});
      case 11: return ship{recent_id(), {}, one_unit()};
      case 12: return cancellation(true, one_unit());
      case 13: return return_goods{recent_id(), one_unit(), !one_in(4), maybe(4, warehouse()), happened_at()};
      case 14:
      case 15: return edit{recent_id(), {change(), lines()}};
      case 16: return extend{recent_id(), ttl()};
      case 17: return count();
      case 18: return transfer();
      case 19: return quota_move();
      case 10: return read_reservation{recent_id()};
      default: return reservation();
    }
  }

  command rare() {
    switch (below(28)) {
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
      case 14: return count_batch{{count(), count()}, one_in(3)};
      case 15: return list_events{maybe(2, bookmark{}), 20, ttl()};
      case 16: return list_subscribers{};
      case 17: return read_activity{sku()};
      case 18: return read_metrics{};
      case 19: return list_deliveries{queued_sku()};
      case 20: return list_reservation_events{recent_id(), {}, one_in(3) ? 2 : page_size_default};
      case 21: return list_reservations{.warehouse = maybe(2, warehouse()), .channel = maybe(2, channel())};
      case 22: return list_availability_changes{maybe(2, channel())};
      case 23:
      case 24: return definition_query();
      default: return reconcile{};
    }
  }

  command definition_query() {
    const std::size_t limit = 1 + below(3);
    switch (below(5)) {
      case 0: return read_warehouse{warehouse()};
      case 1: return list_warehouses{maybe(3, warehouse()), limit};
      case 2: return read_kit{any_of(kit_names)};
      case 3: return list_kits{maybe(3, any_of(kit_names)), limit};
      default: return list_sales{maybe(3, passing_sale), limit};
    }
  }

  command availability() {
    read_availability query{{sku_or_kit(), any_of(kit_names)}, maybe(2, channel()), {}, one_in(2)};
    if (one_in(3)) query.warehouses = some_warehouses();
    return query;
  }

  reserve reservation() {
    reserve request{.id = one_in(8) ? recent_id() : new_id(),
                    .lines = lines(),
                    .state = static_cast<hold_state>(below(3)),
                    .channel = maybe(2, channel()),
                    .customer = customer(),
                    .ttl = ttl()};
    request.already_sold = request.state == hold_state::paid && one_in(5);
    // It would be let past the standing sale's cap.
    if (request.already_sold) request.customer.reset();
    if (on.places && one_in(4)) request.warehouses = some_warehouses();
    request.one_warehouse = on.places && one_in(4);
    return request;
  }

  reserve preorder() {
    reserve request = reservation();
    request.preorder = true;
    request.lines.front().sku = queued_sku();
    return request;
  }

  /// Some wait until the run is over.
  reserve waiter() {
    return {.id = new_id(),
            .lines = {{queued_sku(), one_in(3) ? 1 + below(5) : 1}},
            .state = one_in(2) ? hold_state::cart : hold_state::ordered,
            .channel = maybe(2, channel()),
            .customer = customer(),
            .ttl = ttl(),
            .wait = one_in(4) ? millis{1min} : 2 * ttl()};
  }

  /// Most revisions rise, and a few carts are in use at a time.
  put_cart cart() {
    const std::int64_t number = below(5);
    revision_ += one_in(6) ? 0 : 1;
    put_cart request{.id = one_in(6) ? recent_id() : fmt::format("cart{}", revision_ / 8 + number),
                     .revision = revision_ + (one_in(8) ? -below(revision_) : 0),
                     .lines = one_in(8) ? std::vector<request_line>{} : lines(),
                     .channel = maybe(8, channel()),
                     .customer = maybe(2, customer()),
                     .ttl = one_in(20) ? std::nullopt : std::optional{ttl()},
                     .reopen = one_in(2)};
    if (on.places && one_in(4))
      request.warehouses = one_in(3) ? std::vector<warehouse_name>{} : some_warehouses();
    if (on.places) request.one_warehouse = maybe(4, one_in(2));
    if (on.supply) request.preorder = maybe(2, !one_in(4));
    return request;
  }

  cancel cancellation(bool refund, std::optional<step_lines> part) {
    cancel step{recent_id(), refund, !one_in(4), std::move(part)};
    if (!step.restock) step.at = happened_at();
    return step;
  }

  adjust receipt_of(const sku_name& name) {
    return {change(), name, 1 + below(name == scarce_sku ? 3 : 12), warehouse(), {}, happened_at()};
  }

  command supply_call() {
    if (!one_in(3)) return expectation();
    adjust call = receipt_of(queued_sku());
    call.delivery = delivery();
    return call;
  }

  command warehouse_call() {
    return one_in(5) ? command{delete_warehouse{warehouse(), maybe(2, change())}}
                     : warehouse_rules(warehouse());
  }

  command kit_call() {
    const sku_name name = one_in(10) ? sku() : any_of(kit_names);
    return one_in(5) ? command{delete_kit{name, maybe(2, change())}} : kit_rules(name);
  }

  count_stock count() {
    const sku_name name = sku();
    return {change(), name, below(name == scarce_sku ? 6 : 25), warehouse(), maybe(2, soon())};
  }

  transfer_stock transfer() {
    transfer_stock call{change(), sku(), 1 + below(3), "east", "west", happened_at()};
    if (one_in(4)) std::swap(call.from, call.to);
    return call;
  }

  move_quota quota_move() {
    move_quota call{change(), sku(), 1, maybe(2, channel_name{"web"}), "shop", warehouse()};
    if (one_in(2)) std::swap(call.from, call.to);
    return call;
  }

  set_policy policy() {
    set_policy call{change(),           sku(), warehouse(), below(3),
                    maybe(2, below(2)), {},    below(7),    maybe(3, below(8) - 1)};
    if (one_in(2)) return call;
    const units most = call.sku == scarce_sku ? 2 : 4;
    call.quotas = {{"shop", below(most), below(4), true, maybe(3, soon())},
                   {"web", below(most), below(4), !one_in(3)}};
    return call;
  }

  std::int64_t revision_ = 1;
};

}  // namespace holdfast::testing
