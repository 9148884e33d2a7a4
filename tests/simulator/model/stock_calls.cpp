#include "simulator/model/queues.hpp"
#include "simulator/model/rules.hpp"
#include "simulator/model/steps.hpp"

namespace holdfast::testing::model {
namespace {

/// For a call that needs `quantity` of the units that are `there`.
ruling if_enough(const sku_name& sku, units quantity, bounds there, std::function<void(draft&)> change) {
  ruling verdict{.supplies = {{sku, supply{quantity, there}}}};
  if (there.least < quantity) verdict.refusals.push_back(problem_code::sold_out);
  if (there.most >= quantity) verdict.change = std::move(change);
  return verdict;
}

void change_delivery(shelf& local, const delivery& expected) {
  local.deliveries[expected.name] = expected;
  if (expected.quantity <= 0) local.deliveries.erase(expected.name);
}

ruling rule_on_first(const situation& at, const adjust& call) {
  ruling verdict = changing([call](draft& change) {
    change.move_goods(call.sku, call.warehouse, call.delta, call.at);
    if (!call.delivery) return;
    shelf& local = change.after.open(call.sku, call.warehouse);
    delivery rest = local.deliveries.at(*call.delivery);
    rest.quantity -= call.delta;
    change_delivery(local, rest);
  });
  const shelf& before = at.before.shelf_of(call.sku, call.warehouse);
  if (before.on_hand + call.delta < 0 && !before.was_counted_since(call.at))
    verdict.refuse(problem_code::not_on_hand);
  if (call.delivery && !before.deliveries.contains(*call.delivery)) verdict.refuse(problem_code::not_found);
  if (is_too_far_ahead(call.at, at.now)) verdict.refuse(problem_code::invalid);
  return verdict;
}

ruling rule_on_first(const situation& at, const count_stock& call) {
  if (is_too_far_ahead(call.as_of, at.now)) return refused_as(problem_code::invalid);
  return changing([&at, call](draft& change) {
    const shelf& before = at.before.shelf_of(call.sku, call.warehouse);
    const units delta = before.on_hand_after_count(call.on_hand, call.as_of) - before.on_hand;
    change.add_on_hand(call.sku, call.warehouse, delta).counted_at =
        std::max(before.counted_at, std::optional{call.as_of.value_or(at.now)});
  });
}

ruling rule_on_first(const situation& at, const transfer_stock& call) {
  if (!at.before.products.contains(call.sku)) return refused_as(problem_code::unknown_sku);
  const shelf& from = at.before.shelf_of(call.sku, call.from);
  bounds there = from.sells ? from.shared(at.now) : bounds{from.unsellable(), from.unsellable()};
  if (from.was_counted_since(call.at)) there = {call.quantity, call.quantity};
  ruling verdict = if_enough(call.sku, call.quantity, there, [call](draft& change) {
    change.move_goods(call.sku, call.from, -call.quantity, call.at);
    change.move_goods(call.sku, call.to, call.quantity, call.at);
  });
  if (is_too_far_ahead(call.at, at.now)) verdict.refuse(problem_code::invalid);
  return verdict;
}

ruling rule_on_first(const situation& at, const move_quota& call) {
  if (!at.before.products.contains(call.sku)) return refused_as(problem_code::unknown_sku);
  const shelf& before = at.before.shelf_of(call.sku, call.warehouse);
  const channel_quota* source = before.quota_of(call.from, at.now);
  const bounds there = source != nullptr ? source->unsold
                       : call.from       ? bounds{}
                                         : before.outside_quotas(at.now);
  ruling verdict = if_enough(call.sku, call.quantity, there, [call](draft& change) {
    shelf& local = change.after.open(call.sku, call.warehouse);
    if (call.to) local.quotas.at(*call.to).unsold += {call.quantity, call.quantity};
    if (!call.from) return;
    bounds& left = local.quotas.at(*call.from).unsold;
    left = {std::max<units>(left.least - call.quantity, 0), left.most - call.quantity};
    if (!call.to) change.note_if(local.serve_queue(call.quantity) > 0, path::queue_served_by_policy);
  });
  if (call.to && before.quota_of(call.to, at.now) == nullptr) verdict.refuse(problem_code::not_found);
  return verdict;
}

/// What a policy has added to the shared units.
bounds made_shared(const shelf& before, const shelf& after, bool has_new_quotas, instant now) {
  if (!has_new_quotas) return {after.surplus() - before.surplus(), after.surplus() - before.surplus()};
  const units shared = after.outside_quotas(instant::min()).least;
  return {shared - before.outside_quotas(now).most, shared - before.outside_quotas(now).least};
}

ruling rule_on_first(const situation& at, const set_policy& call) {
  const shelf& before = at.before.shelf_of(call.sku, call.warehouse);
  shelf local = before;
  local.sells = at.before.sells(call.warehouse);
  local.safety_setting = call.safety.value_or(local.safety_setting);
  if (call.priority) local.priority = call.priority;
  if (call.low_at) local.low_at = *call.low_at >= 0 ? call.low_at : std::nullopt;
  local.allow_for_loss();
  if (call.quotas) {
    units set_aside = 0;
    for (const quota& each : *call.quotas) set_aside += each.unsold;
    if (set_aside > local.surplus()) return refused_as(problem_code::over_allocated);
    local.quotas = exactly(*call.quotas);
  }
  const bounds gained = made_shared(before, local, call.quotas.has_value(), at.now);
  units served = local.serve_queue(gained.least);
  local.perhaps_served += gained.most - gained.least;
  for (const quota& each : call.quotas.value_or(std::vector<quota>{})) {
    if (each.until && *each.until <= at.now) served += end_quota(local, each.channel);
  }
  return changing([call, local, served](draft& change) {
    product& stock = change.after.products[call.sku];
    stock.shelves[call.warehouse] = local;
    stock.buckets = call.buckets.value_or(stock.buckets);
    change.note_if(served > 0, path::queue_served_by_policy);
  });
}

ruling rule_on_first(const situation& /*at*/, const set_delivery& call) {
  return changing([call](draft& change) {
    change_delivery(change.after.open(call.sku, call.warehouse),
                    {call.delivery, call.quantity, call.expected_at});
  });
}

std::vector<warehouse_name> warehouses_named_by(const transfer_stock& call) {
  return {call.from, call.to};
}

std::vector<warehouse_name> warehouses_named_by(const auto& call) {
  return {call.warehouse};
}

}  // namespace

ruling rule_on_stock_call(const situation& at, const stock_call& call) {
  const auto key = std::visit([](const auto& each) { return std::pair{each.sku, each.id}; }, call);
  if (const auto earlier = at.before.stock_calls.find(key); earlier != at.before.stock_calls.end())
    return *earlier->second == call ? no_change() : refused_as(problem_code::id_reused);

  ruling verdict = std::visit([&](const auto& each) { return rule_on_first(at, each); }, call);
  if (at.before.kits.contains(key.first)) verdict = refused_as(problem_code::invalid);
  if (std::visit([&](const auto& each) { return at.before.has_unknown(warehouses_named_by(each)); }, call))
    verdict.refuse(problem_code::unknown_warehouse);
  if (!verdict.change) return verdict;
  verdict.change = [apply = std::move(verdict.change), key, call](draft& change) {
    apply(change);
    change.after.stock_calls[key] = std::make_shared<const stock_call>(call);
  };
  return verdict;
}

}  // namespace holdfast::testing::model
