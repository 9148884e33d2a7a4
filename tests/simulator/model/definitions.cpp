#include "simulator/model/definitions.hpp"

#include "holdfast/base/overloaded.hpp"
#include "simulator/model/sales.hpp"

namespace holdfast::testing::model {
namespace {

void add_refusals(const shop& /*before*/, const warehouse_definition& /*rules*/, ruling& /*verdict*/) {}

void add_refusals(const shop& before, const kit& rules, ruling& verdict) {
  if (before.products.contains(rules.name)) verdict.refuse(problem_code::wrong_state);
  for (const component& each : rules.components) {
    if (!before.products.contains(each.sku)) verdict.refuse(problem_code::unknown_sku);
  }
}

void add_refusals(const shop& before, const sale& rules, ruling& verdict) {
  for (const sku_name& sku : skus_of(rules)) {
    if (!before.products.contains(sku))
      verdict.refuse(before.kits.contains(sku) ? problem_code::invalid : problem_code::unknown_sku);
  }
}

bool has_unsellable_units(const shop& state, const warehouse_name& warehouse) {
  return std::ranges::any_of(state.products, [&](const auto& each) {
    return state.shelf_of(each.first, warehouse).unsellable() > 0;
  });
}

/// Customers keep what they have taken if the sale keeps any of its SKUs.
void set_sale(shop& after, const sale& rules) {
  const auto earlier = after.sales.find(rules.name);
  const auto is_kept = [&](const sku_name& sku) { return std::ranges::count(skus_of(rules), sku) > 0; };
  const bool goes_on =
      earlier != after.sales.end() && std::ranges::any_of(skus_of(earlier->second.rules), is_kept);
  const sale_number number = goes_on ? earlier->second.number : ++after.sales_begun;
  after.sales[rules.name] = {rules, number};
}

void apply_change(shop& after, const definition_change& made) {
  if (made.is_deletion) {
    std::visit(overloaded{[&](const warehouse_definition& rules) { after.warehouses.erase(rules.name); },
                          [&](const kit& rules) { after.kits.erase(rules.name); },
                          [&](const sale& rules) { after.sales.erase(rules.name); }},
               made.subject);
  } else {
    std::visit(overloaded{[&](const warehouse_definition& rules) { after.warehouses[rules.name] = rules; },
                          [&](const kit& rules) { after.kits[rules.name] = rules; },
                          [&](const sale& rules) { set_sale(after, rules); }},
               made.subject);
  }
  after.apply_warehouse_rules();
}

}  // namespace

ruling rule_on_definition(const situation& at, const definition_call& call) {
  const auto& [kind, name, id] = call.key;
  if (const definition_change* earlier = find_call(at.before, call.key)) {
    const bool is_repeat = call.rules
                               ? !earlier->is_deletion && have_same_terms(earlier->subject, *call.rules)
                               : earlier->is_deletion;
    return is_repeat ? no_change() : refused_as(problem_code::id_reused);
  }

  const std::optional<definition> standing = find_definition(at.before, kind, name);
  if (!call.rules && !standing) return refused_as(problem_code::not_found);
  if (!call.rules && kind == definition_kind::warehouse && has_unsellable_units(at.before, name))
    return refused_as(problem_code::wrong_state);
  if (call.rules && standing && !call.has_id() && have_same_terms(*standing, *call.rules)) return no_change();

  const definition_change made{id, call.rules ? *call.rules : *standing, !call.rules};
  ruling verdict = changing([made, call](draft& change) {
    apply_change(change.after, made);
    if (!call.has_id()) return;
    change.after.definition_calls[{call.key.kind, call.key.name, call.key.id}] =
        std::make_shared<const definition_change>(made);
  });
  if (call.rules)
    std::visit([&](const auto& rules) { add_refusals(at.before, rules, verdict); }, *call.rules);
  return verdict;
}

std::optional<definition> find_definition(const shop& state, definition_kind kind, const std::string& name) {
  if (kind == definition_kind::warehouse && state.warehouses.contains(name)) return state.warehouses.at(name);
  if (kind == definition_kind::kit && state.kits.contains(name)) return state.kits.at(name);
  if (kind == definition_kind::sale && state.sales.contains(name)) return state.sales.at(name).rules;
  return std::nullopt;
}

const definition_change* find_call(const shop& state, const definition_key& key) {
  const auto found = state.definition_calls.find({key.kind, key.name, key.id});
  return found != state.definition_calls.end() ? found->second.get() : nullptr;
}

bool have_same_terms(definition one, definition other) {
  for (definition* each : {&one, &other}) {
    if (auto* rules = std::get_if<sale>(each)) rules->serial = {};
  }
  return one == other;
}

}  // namespace holdfast::testing::model
