#include "simulator/stories.hpp"

namespace holdfast::testing {
namespace {

/// Every run opens with stock there.
constexpr const char* story_warehouse = "east";

story_step step_of(command request) {
  story_step step;
  step.requests.push_back(std::move(request));
  return step;
}

/// Other callers do not know it.
sku_name private_sku(random_commands& mix) {
  return fmt::format("S{}", mix.change());
}

reserve order_of(random_commands& mix, const sku_name& sku, units quantity) {
  return {.id = mix.new_id(),
          .lines = {{sku, quantity}},
          .customer = mix.customer(),
          .ttl = random_commands::ttl_max};
}

reserve preorder_of(random_commands& mix, const sku_name& sku, units quantity) {
  reserve request = order_of(mix, sku, quantity);
  request.preorder = true;
  return request;
}

reserve wait_for(random_commands& mix, const sku_name& sku, units quantity) {
  reserve request = order_of(mix, sku, quantity);
  request.wait = random_commands::ttl_max;
  return request;
}

/// Pre-orders queue beside a quota and safety stock, which then become shared.
story quota_beside_queue(random_commands& mix, instant now) {
  const sku_name sku = private_sku(mix);
  set_policy policy{"keep", sku, story_warehouse, 1};
  policy.quotas = std::vector{quota{"shop", 3, 3, true, now + 300ms}};
  const command release = mix.one_in(2) ? command{set_policy{"release", sku, story_warehouse, 0}}
                                        : command{move_quota{"release", sku, 1, "shop", {}, story_warehouse}};
  return {step_of(adjust{"opening", sku, 4, story_warehouse}),
          step_of(policy),
          step_of(set_delivery{"due", sku, "PO", 8, story_warehouse}),
          step_of(preorder_of(mix, sku, 2)),
          step_of(preorder_of(mix, sku, 3)),
          step_of(release)};
}

/// Newcomers arrive, and a waiter may leave, between a restock and the waiters' turn.
story race_for_restock(random_commands& mix) {
  const sku_name sku = private_sku(mix);
  const reserve first = wait_for(mix, sku, 1 + mix.below(4));
  story_step race = step_of(mix.on.supply ? preorder_of(mix, sku, 2) : order_of(mix, sku, 1));
  race.pause = millis{mix.below(4)};
  if (!mix.one_in(3)) race.requests.emplace_back(cancel{first.id});
  return {step_of(set_delivery{"due", sku, "PO", 8, story_warehouse}), step_of(first),
          step_of(wait_for(mix, sku, 1)), step_of(adjust{"restock", sku, 3, story_warehouse}), race};
}

story kit_changed_under_order(random_commands& mix) {
  const sku_name& name = random_commands::kit_names.front();
  const reserve wanted = order_of(mix, name, 2);
  const step_lines one{mix.change(), {{name, 1}}};
  return {step_of(mix.kit_rules(name)), step_of(wanted),
          step_of(mix.kit_rules(name)), step_of(edit{wanted.id, one}),
          step_of(pay{wanted.id}),      step_of(ship{wanted.id, {}, step_lines{mix.change(), one.lines}})};
}

story voided_parcel(random_commands& mix, instant now) {
  reserve wanted = order_of(mix, mix.sku(), 2);
  wanted.state = hold_state::paid;
  const ship first{wanted.id, mix.maybe(2, now), {}, mix.maybe(2, mix.change())};
  const count_stock count{mix.change(), wanted.lines.front().sku, mix.below(25), story_warehouse};
  return {step_of(wanted),
          step_of(first),
          mix.one_in(2) ? step_of(count) : story_step{},
          step_of(unship{wanted.id, step_lines{mix.change()}}),
          step_of(first),
          step_of(cancel{wanted.id, true})};
}

/// A guest signs in, checks out, and comes back.
story life_of_a_cart(random_commands& mix) {
  const put_cart first{.id = mix.new_id(),
                       .revision = 1,
                       .lines = {{mix.sku(), 2}},
                       .customer = "guest",
                       .ttl = random_commands::ttl_max};
  put_cart second = first;
  second.revision = 2;
  second.customer = mix.customer();
  put_cart third = second;
  third.revision = 3;
  third.lines.front().quantity = 1 + mix.below(3);
  third.reopen = true;
  return {step_of(first), step_of(second), step_of(order{first.id, mix.ttl(), 2}), step_of(third)};
}

}  // namespace

story draw_story(random_commands& mix, instant now) {
  switch (mix.below(6)) {
    case 0: return mix.on.supply ? quota_beside_queue(mix, now) : story{};
    case 1: return mix.on.kits ? kit_changed_under_order(mix) : story{};
    case 2: return mix.on.paperwork ? voided_parcel(mix, now) : story{};
    case 3: return mix.on.carts ? life_of_a_cart(mix) : story{};
    default: return mix.on.drops ? race_for_restock(mix) : story{};
  }
}

}  // namespace holdfast::testing
