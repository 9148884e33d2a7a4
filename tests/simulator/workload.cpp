#include "simulator/workload.hpp"

#include "holdfast/base/overloaded.hpp"
#include "simulator/judge/attempt.hpp"

namespace holdfast::testing {
namespace {

/// No command creates it.
constexpr const char* misspelt_sku = "Z";

}  // namespace

std::vector<command> workload::opening() {
  std::vector<command> calls;
  calls.reserve(16);
  for (const sku_name& sku : random_commands::skus)
    calls.emplace_back(adjust{"opening", sku, 1 + mix_.below(40), "east"});
  calls.emplace_back(put_sale{random_commands::standing_sale});
  if (mix_.on.has_queues())
    calls.emplace_back(adjust{"opening", random_commands::scarce_sku, 1 + mix_.below(3), "east"});
  if (mix_.on.supply) calls.emplace_back(mix_.expectation());
  if (mix_.on.kits) calls.emplace_back(mix_.kit_rules(random_commands::kit_names.front()));
  // Once one is defined, the others must be too, or have stock.
  if (mix_.on.places) calls.emplace_back(mix_.warehouse_rules("west"));
  return calls;
}

std::vector<request_with_options> workload::next_submission(instant now) {
  std::vector<command> requests{next_command(now)};
  for (std::int64_t left = one_in(5) ? 1 + mix_.below(4) : 0; left > 0; --left) {
    const bool follows_up = !reservations_.empty() && !one_in(3);
    requests.push_back(follows_up ? step_on(reservations_.back(), now) : next_command(now));
  }
  return as_submission(std::move(requests));
}

std::vector<request_with_options> workload::as_submission(std::vector<command> requests) {
  std::vector<request_with_options> items;
  items.reserve(requests.size());
  for (command& each : requests) items.push_back(with_options(std::move(each)));
  return items;
}

command workload::next_command(instant now) {
  const std::int64_t choice = mix_.below(30);
  if (choice == 0) return sale_command(now);
  if (choice == 1) return narrow_query();
  if (choice < 5 && !earlier_.empty()) return altered(any_of(earlier_), now);
  // An old hold has usually expired, which makes the payment a late one.
  if (choice < 7 && !reservations_.empty()) return pay{any_of(reservations_).id};
  if (choice < 9 && !reservations_.empty()) return step_on(any_of(reservations_), now);
  command fresh = mix_.next();
  if (one_in(20)) fresh = altered(std::move(fresh), now);
  if (const auto* wanted = std::get_if<reserve>(&fresh))
    reservations_.push_back({wanted->id, wanted->lines, fresh});
  if (const auto* cart = std::get_if<put_cart>(&fresh); cart != nullptr && !cart->lines.empty())
    reservations_.push_back({cart->id, cart->lines, fresh});
  return fresh;
}

/// Its lines are of a SKU that the reservation asked for, so that it often succeeds.
command workload::step_on(const asked_for& made, instant now) {
  const reservation_id& id = made.id;
  step_lines part{fmt::format("s{}", ++steps_), {any_of(made.lines)}};
  part.lines.front().quantity = 1 + mix_.below(2);
  if (mix_.on.paperwork && one_in(8)) return unship{id, one_in(2) ? part : step_lines{part.id}};
  const auto* cart = std::get_if<put_cart>(&made.request);
  if (cart != nullptr && one_in(3)) return order{id, mix_.ttl(), mix_.maybe(2, cart->revision)};
  switch (mix_.below(10)) {
    case 0: return order{id, mix_.ttl()};
    case 1:
    case 2: return pay{id};
    case 3: return ship{id, {}, {}, mix_.maybe(2, change_id{fmt::format("p{}", mix_.below(2))})};
    case 4: return ship{id, mix_.maybe(4, now), part};
    case 5: return cancel{id, true, !one_in(4), part};
    case 6: return return_goods{id, part, !one_in(4), {}, mix_.happened_at()};
    case 7: return edit{id, part, one_in(2)};
    case 8: return made.request;
    default: return read_reservation{id};
  }
}

command workload::sale_command(instant now) {
  const std::optional<change_id> id = mix_.maybe(2, mix_.change());
  if (one_in(5)) return delete_sale{random_commands::passing_sale, id};
  if (one_in(5)) return read_sale{random_commands::passing_sale};
  sale rules{random_commands::passing_sale, one_in(3) ? mix_.sku_or_kit() : "B"};
  if (one_in(10)) rules.sku = misspelt_sku;
  if (mix_.on.drops && !one_in(3))
    rules.skus = {std::exchange(rules.sku, {}), one_in(4) ? "A" : random_commands::scarce_sku};
  std::ranges::sort(rules.skus);
  if (!rules.skus.empty() && rules.skus.front() == rules.skus.back()) rules.skus.back() = misspelt_sku;
  if (one_in(3)) rules.channel = mix_.channel();
  if (one_in(2)) rules.opens_at = now + millis{mix_.below(400)};
  if (one_in(2)) rules.closes_at = now + 400ms + millis{mix_.below(800)};
  if (mix_.on.drops && rules.closes_at && !one_in(3)) {
    const instant reopens_at = *rules.closes_at + mix_.ttl();
    rules.windows = {{std::exchange(rules.opens_at, {}), std::exchange(rules.closes_at, {})},
                     {reopens_at, mix_.maybe(2, reopens_at + mix_.ttl())}};
  }
  if (!one_in(4)) rules.per_customer = 1 + mix_.below(6);
  return put_sale{rules, id};
}

command workload::narrow_query() {
  read_stock query{one_in(8) ? misspelt_sku : mix_.sku_or_kit(), mix_.maybe(2, mix_.warehouse()),
                   mix_.maybe(2, mix_.channel())};
  if (one_in(4)) query.warehouses = mix_.some_warehouses();
  switch (mix_.below(5)) {
    case 0:
      return list_stock{.skus = {query.sku, "A"},
                        .warehouse = query.warehouse,
                        .channel = query.channel,
                        .warehouses = query.warehouses};
    case 1: return list_stock{.channel = query.channel, .after = "A", .limit = 1};
    case 2:
      return list_reservations{.states = {hold_state::expired, hold_state::refund_due, hold_state::waiting}};
    case 3: return list_shortfalls{};
    default: return query;
  }
}

/// The same id with a small difference, or with none that counts.
command workload::altered(command request, instant now) {
  std::visit(
      overloaded{
          [&](reserve& wanted) {
            if (one_in(3)) return wanted.customer.reset();
            // A waiter may not name a warehouse, which the router refuses before it joins any queue.
            wanted.wait ? void(wanted.lines.front().sku = mix_.sku_or_kit()) : alter_lines(wanted.lines);
          },
          [&](put_cart& wanted) {
            wanted.lines.empty() ? wanted.customer.reset() : alter_lines(wanted.lines);
          },
          [&](edit& step) { alter_lines(step.wanted.lines); },
          [&](return_goods& step) { one_in(4) ? void(step.at = now + 1h) : alter_lines(step.part.lines); },
          [&](ship& step) { step.at = now; }, [&](cancel& step) { step.restock = !step.at && one_in(2); },
          [&](adjust& call) {
            call.delta *= 1 + mix_.below(2);
            if (call.at && one_in(3)) call.at = now + 1h;
            if (mix_.on.kits && one_in(8)) call.sku = random_commands::kit_names.back();
          },
          [&](count_stock& call) { call.as_of = one_in(2) ? now : now + 1h; },
          [&](transfer_stock& call) { call.sku = one_in(2) ? call.sku : misspelt_sku; },
          [&](set_delivery& call) { call.quantity += mix_.below(2); },
          [&](put_warehouse& call) { call.rules.sells = call.rules.sells || one_in(2); },
          [&](put_kit& call) { call.rules.components.front().quantity += mix_.below(2); },
          [&](put_sale& call) { call.rules.per_customer = one_in(2) ? call.rules.per_customer : 2; },
          [](auto& /*other*/) {}},
      request);
  return request;
}

void workload::alter_lines(std::vector<request_line>& lines) {
  switch (mix_.below(4)) {
    case 0: lines.front().quantity += 1; break;
    case 1: lines.front().warehouse = any_of(random_commands::warehouses); break;
    case 2: lines.back().sku = misspelt_sku; break;
    default: std::ranges::reverse(lines);
  }
}

/// Different requests can leave a reservation looking the same, and the model must know which was applied, to
/// judge repeats. So every key has a name of its own, and only the first of such rivals may go without one.
bool workload::needs_key(const command& request) {
  const bool is_step = is_any_of<ship, unship, cancel, return_goods, edit>(request);
  if (!is_step && !is_any_of<reserve, put_cart>(request)) return false;
  return !(is_step ? stepped_without_key_ : reserved_without_key_)
              .insert(subject_named_by(request).value())
              .second;
}

request_with_options workload::with_options(command request) {
  request_options wishes{.is_patient = one_in(3), .is_brief = one_in(3)};
  if (one_in(2) || needs_key(request)) {
    principal caller{fmt::format("key{}", ++keys_)};
    if (one_in(4)) caller.channel = mix_.channel();
    wishes.by = std::make_shared<const principal>(std::move(caller));
  }
  earlier_.push_back(request);
  return {std::move(request), std::move(wishes)};
}

}  // namespace holdfast::testing
