#include "simulator/workload.hpp"

#include "holdfast/base/overloaded.hpp"
#include "simulator/judge/attempt.hpp"

namespace holdfast::testing {
namespace {

constexpr std::array channels{"web", "shop"};
constexpr std::array warehouses{"east", "west", "central"};

/// No command creates it.
constexpr const char* misspelt_sku = "Z";

}  // namespace

std::vector<request_with_options> workload::next_submission(instant now) {
  std::vector<request_with_options> items{with_options(next_command(now))};
  for (std::int64_t left = one_in(5) ? 1 + mix_.below(4) : 0; left > 0; --left) {
    const bool follows_up = !reservations_.empty() && !one_in(3);
    items.push_back(with_options(follows_up ? step_on(reservations_.back().id) : next_command(now)));
  }
  return items;
}

command workload::next_command(instant now) {
  const std::int64_t choice = mix_.below(30);
  if (choice == 0) return sale_command(now);
  if (choice == 1) return narrow_query();
  if (choice < 5 && !earlier_.empty()) return altered(any_of(earlier_), now);
  // An old hold has usually expired, which makes the payment a late one.
  if (choice < 7 && !reservations_.empty()) return pay{any_of(reservations_).id};
  if (choice < 9 && !reservations_.empty()) return step_on(any_of(reservations_).id);
  command fresh = mix_.next();
  if (one_in(20)) fresh = altered(std::move(fresh), now);
  if (const auto* wanted = std::get_if<reserve>(&fresh)) reservations_.push_back(*wanted);
  return fresh;
}

/// Its lines are of a SKU that the reservation asked for, so that it often succeeds.
command workload::step_on(const reservation_id& id) {
  const reserve& made = *std::ranges::find(reservations_, id, &reserve::id);
  step_lines part{fmt::format("s{}", ++steps_), {any_of(made.lines)}};
  part.lines.front().quantity = 1 + mix_.below(2);
  switch (mix_.below(10)) {
    case 0: return order{id, 1ms + millis{mix_.below(random_commands::ttl_max.count())}};
    case 1:
    case 2: return pay{id};
    case 3: return ship{id};
    case 4: return ship{id, {}, part};
    case 5: return cancel{id, true, !one_in(4), part};
    case 6: return return_goods{id, part, !one_in(4)};
    case 7: return edit{id, part};
    case 8: return made;
    default: return read_reservation{id};
  }
}

command workload::sale_command(instant now) {
  if (one_in(5)) return delete_sale{random_commands::passing_sale};
  if (one_in(5)) return read_sale{random_commands::passing_sale};
  sale rules{random_commands::passing_sale, one_in(3) ? any_of(random_commands::skus) : "B"};
  if (one_in(10)) rules.sku = misspelt_sku;
  if (one_in(3)) rules.channel = any_of(channels);
  if (one_in(2)) rules.opens_at = now + millis{mix_.below(400)};
  if (one_in(2)) rules.closes_at = now + 400ms + millis{mix_.below(800)};
  if (!one_in(4)) rules.per_customer = 1 + mix_.below(6);
  return put_sale{rules};
}

command workload::narrow_query() {
  read_stock query{one_in(8) ? misspelt_sku : any_of(random_commands::skus)};
  if (one_in(2)) query.warehouse = any_of(warehouses);
  if (one_in(2)) query.channel = any_of(channels);
  switch (mix_.below(4)) {
    case 0: return list_stock{{query.sku, "A"}, query.warehouse, query.channel};
    case 1: return list_stock{.channel = query.channel, .after = "A", .limit = 1};
    case 2: return list_reservations{.states = {hold_state::expired, hold_state::refund_due}};
    default: return query;
  }
}

/// The same id with a small difference, or with none that counts.
command workload::altered(command request, instant now) {
  std::visit(
      overloaded{[&](reserve& wanted) { one_in(3) ? wanted.customer.reset() : alter_lines(wanted.lines); },
                 [&](edit& step) { alter_lines(step.wanted.lines); },
                 [&](return_goods& step) { alter_lines(step.part.lines); },
                 [&](ship& step) { step.at = now; }, [&](cancel& step) { step.restock = one_in(2); },
                 [&](adjust& call) { call.delta *= 1 + mix_.below(2); },
                 [&](count_stock& call) { call.as_of = one_in(2) ? now : now + 1h; },
                 [&](transfer_stock& call) { call.sku = one_in(2) ? call.sku : misspelt_sku; },
                 [](auto& /*other*/) {}},
      request);
  return request;
}

void workload::alter_lines(std::vector<request_line>& lines) {
  switch (mix_.below(4)) {
    case 0: lines.front().quantity += 1; break;
    case 1: lines.front().warehouse = any_of(warehouses); break;
    case 2: lines.back().sku = misspelt_sku; break;
    default: std::ranges::reverse(lines);
  }
}

/// Different requests can leave a reservation looking the same, and the model must know which was applied, to
/// judge repeats. So every key has a name of its own, and only the first of such rivals may go without one.
bool workload::needs_key(const command& request) {
  const bool is_step = is_any_of<ship, cancel, return_goods, edit>(request);
  if (!is_step && !is_any_of<reserve>(request)) return false;
  return !(is_step ? stepped_without_key_ : reserved_without_key_)
              .insert(subject_named_by(request).value())
              .second;
}

request_with_options workload::with_options(command request) {
  request_options wishes{.is_patient = one_in(3), .is_brief = one_in(3)};
  if (one_in(2) || needs_key(request)) {
    principal caller{fmt::format("key{}", ++keys_)};
    if (one_in(4)) caller.channel = any_of(channels);
    wishes.by = std::make_shared<const principal>(std::move(caller));
  }
  earlier_.push_back(request);
  return {std::move(request), std::move(wishes)};
}

}  // namespace holdfast::testing
