#include "simulator/model/sales.hpp"

namespace holdfast::testing::model {
namespace {

std::vector<running_sale> sales_over(const shop& state, const booking& hold, const sku_name& sku) {
  std::vector<running_sale> found;
  for (const auto& [name, each] : state.sales) {
    if (each.rules.sku == sku && (!each.rules.channel || each.rules.channel == hold.channel))
      found.push_back(each);
  }
  return found;
}

}  // namespace

bool have_same_terms(const sale& one, const sale& other) {
  const auto terms_of = [](const sale& rules) {
    return std::tie(rules.name, rules.sku, rules.channel, rules.opens_at, rules.closes_at,
                    rules.per_customer);
  };
  return terms_of(one) == terms_of(other);
}

ruling rule_on_sale(const situation& at, const put_sale& request) {
  const sale& rules = request.rules;
  if (!at.before.products.contains(rules.sku)) return refused_as(problem_code::unknown_sku);
  const auto found = at.before.sales.find(rules.name);
  const running_sale* earlier = found != at.before.sales.end() ? &found->second : nullptr;
  return {.may_change_nothing = earlier != nullptr && have_same_terms(earlier->rules, rules),
          .change = [&rules, earlier](draft& change) {
            const bool goes_on = earlier != nullptr && earlier->rules.sku == rules.sku;
            change.after.sales[rules.name] = {rules, goes_on ? earlier->number : ++change.after.sales_begun};
          }};
}

ruling rule_on_sale(const situation& at, const delete_sale& request) {
  if (!at.before.sales.contains(request.name)) return refused_as(problem_code::not_found);
  return changing([&request](draft& change) { change.after.sales.erase(request.name); });
}

void add_refusals_at_entry(const situation& at, const booking& hold, const sku_name& sku, ruling& verdict) {
  for (const auto& [rules, number] : sales_over(at.before, hold, sku)) {
    if (rules.per_customer && !hold.customer) verdict.refusals.push_back(problem_code::invalid);
    if (rules.opens_at && at.now < *rules.opens_at) verdict.refusals.push_back(problem_code::sale_not_open);
    if (rules.closes_at && at.now >= *rules.closes_at) verdict.refusals.push_back(problem_code::sale_closed);
  }
}

void add_refusals_by_cap(const shop& before, const booking& hold, const sku_name& sku, units growth,
                         ruling& verdict) {
  for (const auto& [rules, number] : sales_over(before, hold, sku)) {
    if (!rules.per_customer || !hold.customer) continue;
    const auto used = before.allowances.find({number, *hold.customer});
    if ((used != before.allowances.end() ? used->second : 0) + growth > *rules.per_customer)
      verdict.refusals.push_back(problem_code::limit_reached);
  }
}

void charge_allowances(shop& after, booking& hold, const sku_name& sku, units growth) {
  if (!hold.customer) return;
  if (growth > 0) {
    for (const auto& [rules, number] : sales_over(after, hold, sku)) {
      hold.charges[{sku, number}] += growth;
      after.allowances[{number, *hold.customer}] += growth;
    }
    return;
  }
  for (auto& [under, charged] : hold.charges) {
    const units freed = under.first == sku ? std::min(charged, -growth) : 0;
    charged -= freed;
    after.allowances[{under.second, *hold.customer}] -= freed;
  }
}

void settle_shipped_charges(booking& hold) {
  for (auto& [under, charged] : hold.charges) charged = std::min(charged, hold.held_of(under.first));
}

}  // namespace holdfast::testing::model
