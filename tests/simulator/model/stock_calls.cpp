#include "simulator/model/rules.hpp"

namespace holdfast::testing::model {
namespace {

constexpr millis as_of_lead_max = std::chrono::minutes{5};

shelf& add_on_hand(draft& change, const sku_name& sku, const warehouse_name& warehouse, units delta) {
  if (delta >= 0) return change.move(sku, warehouse, account::outside, account::free, delta);
  shelf& local = change.move(sku, warehouse, account::free, account::outside, -delta);
  local.allow_for_loss();
  return local;
}

void move_goods(draft& change, const sku_name& sku, const warehouse_name& warehouse, units delta,
                instant now) {
  add_on_hand(change, sku, warehouse, delta).physical_moves.emplace_back(now, delta);
}

/// For a call that needs `quantity` of the units that are `there`.
ruling if_enough(const sku_name& sku, units quantity, bounds there, std::function<void(draft&)> change) {
  ruling verdict{.supplies = {{sku, supply{quantity, there}}}};
  if (there.least < quantity) verdict.refusals.push_back(problem_code::sold_out);
  if (there.most >= quantity) verdict.change = std::move(change);
  return verdict;
}

ruling rule_on_first(const situation& at, const adjust& call) {
  if (at.before.shelf_of(call.sku, call.warehouse).on_hand + call.delta < 0)
    return refused_as(problem_code::not_on_hand);
  return changing(
      [&at, call](draft& change) { move_goods(change, call.sku, call.warehouse, call.delta, at.now); });
}

ruling rule_on_first(const situation& at, const count_stock& call) {
  if (call.as_of > at.now + as_of_lead_max) return refused_as(problem_code::invalid);
  return changing([&at, call](draft& change) {
    const shelf& before = at.before.shelf_of(call.sku, call.warehouse);
    const units delta = before.on_hand_after_count(call.on_hand, call.as_of) - before.on_hand;
    add_on_hand(change, call.sku, call.warehouse, delta).counted_at =
        std::max(before.counted_at, std::optional{call.as_of.value_or(at.now)});
  });
}

ruling rule_on_first(const situation& at, const transfer_stock& call) {
  if (!at.before.products.contains(call.sku)) return refused_as(problem_code::unknown_sku);
  const bounds there = at.before.shelf_of(call.sku, call.from).shared(at.now);
  return if_enough(call.sku, call.quantity, there, [&at, call](draft& change) {
    move_goods(change, call.sku, call.from, -call.quantity, at.now);
    move_goods(change, call.sku, call.to, call.quantity, at.now);
  });
}

ruling rule_on_first(const situation& at, const move_quota& call) {
  if (!at.before.products.contains(call.sku)) return refused_as(problem_code::unknown_sku);
  const shelf& before = at.before.shelf_of(call.sku, call.warehouse);
  const channel_quota* source = before.quota_of(call.from, at.now);
  const bounds there = source != nullptr ? source->unsold : call.from ? bounds{} : before.shared(at.now);
  ruling verdict = if_enough(call.sku, call.quantity, there, [call](draft& change) {
    quota_map& quotas = change.after.products.at(call.sku).shelves.at(call.warehouse).quotas;
    if (call.to) quotas.at(*call.to).unsold += {call.quantity, call.quantity};
    if (!call.from) return;
    bounds& left = quotas.at(*call.from).unsold;
    left = {std::max<units>(left.least - call.quantity, 0), left.most - call.quantity};
  });
  if (call.to && before.quota_of(call.to, at.now) == nullptr) {
    verdict.refusals.push_back(problem_code::not_found);
    verdict.change = nullptr;
  }
  return verdict;
}

ruling rule_on_first(const situation& at, const set_policy& call) {
  shelf local = at.before.shelf_of(call.sku, call.warehouse);
  local.safety_setting = call.safety.value_or(local.safety_setting);
  local.priority = call.priority.value_or(local.priority);
  local.allow_for_loss();
  if (call.quotas) {
    units set_aside = 0;
    for (const quota& each : *call.quotas) set_aside += each.unsold;
    if (set_aside > local.available()) return refused_as(problem_code::over_allocated);
    local.quotas = exactly(*call.quotas);
  }
  return changing([call, local](draft& change) {
    product& stock = change.after.products[call.sku];
    stock.shelves[call.warehouse] = local;
    stock.buckets = call.buckets.value_or(stock.buckets);
  });
}

}  // namespace

ruling rule_on_stock_call(const situation& at, const stock_call& call) {
  const auto key = std::visit([](const auto& each) { return std::pair{each.sku, each.id}; }, call);
  if (const auto earlier = at.before.stock_calls.find(key); earlier != at.before.stock_calls.end())
    return *earlier->second == call ? no_change() : refused_as(problem_code::id_reused);

  ruling verdict = std::visit([&](const auto& each) { return rule_on_first(at, each); }, call);
  if (!verdict.change) return verdict;
  verdict.change = [apply = std::move(verdict.change), key, call](draft& change) {
    apply(change);
    change.after.stock_calls[key] = std::make_shared<const stock_call>(call);
  };
  return verdict;
}

}  // namespace holdfast::testing::model
