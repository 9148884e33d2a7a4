#include "simulator/model/sales.hpp"

#include <set>

namespace holdfast::testing::model {
namespace {

bool applies(const sale& rules, const sku_name& sku, const std::optional<channel_name>& channel) {
  return (rules.sku == sku || std::ranges::count(rules.skus, sku) > 0) &&
         (!rules.channel || rules.channel == channel);
}

std::vector<sale_window> windows_of(const sale& rules) {
  return rules.windows.empty() ? std::vector{sale_window{rules.opens_at, rules.closes_at}} : rules.windows;
}

bool is_open(const sale& rules, instant now) {
  return std::ranges::any_of(windows_of(rules), [&](const sale_window& window) {
    return window.opens_at <= now && (!window.closes_at || now < *window.closes_at);
  });
}

}  // namespace

std::vector<sku_name> skus_of(const sale& rules) {
  return rules.skus.empty() ? std::vector{rules.sku} : rules.skus;
}

std::optional<instant> next_opening(const shop& state, const sku_sums& skus,
                                    const std::optional<channel_name>& channel, instant now) {
  std::vector<const sale*> governing;
  std::set<instant> times{now};
  for (const auto& [name, each] : state.sales) {
    const sale& rules = each.rules;
    if (std::ranges::none_of(skus, [&](const auto& part) { return applies(rules, part.first, channel); }))
      continue;
    governing.push_back(&rules);
    for (const sale_window& window : windows_of(rules))
      times.insert(std::max(now, window.opens_at.value_or(now)));
  }
  const auto found = std::ranges::find_if(times, [&](instant time) {
    return std::ranges::all_of(governing, [&](const sale* rules) { return is_open(*rules, time); });
  });
  return found != times.end() ? std::optional{*found} : std::nullopt;
}

void add_refusals_at_entry(const situation& at, const booking& hold, const sku_name& sku, ruling& verdict) {
  for (const auto& [name, each] : at.before.sales) {
    if (!applies(each.rules, sku, hold.channel)) continue;
    if (each.rules.per_customer && !hold.customer) verdict.refuse(problem_code::invalid);
    if (is_open(each.rules, at.now)) continue;
    const bool will_open = std::ranges::any_of(
        windows_of(each.rules), [&](const sale_window& window) { return window.opens_at > at.now; });
    verdict.refuse(will_open ? problem_code::sale_not_open : problem_code::sale_closed);
  }
}

void add_refusals_by_caps(const shop& before, const booking& hold, const sku_sums& growth, ruling& verdict) {
  for (const auto& [name, each] : before.sales) {
    if (!each.rules.per_customer || !hold.customer) continue;
    units net = 0;
    for (const auto& [sku, quantity] : growth) {
      const auto charged = hold.charges.find({sku, each.number});
      if (quantity > 0 && applies(each.rules, sku, hold.channel)) net += quantity;
      if (quantity < 0 && charged != hold.charges.end()) net -= std::min(charged->second.held, -quantity);
    }
    const auto used = before.allowances.find({each.number, *hold.customer});
    if (net > 0 && (used != before.allowances.end() ? used->second : 0) + net > *each.rules.per_customer)
      verdict.refuse(problem_code::limit_reached);
  }
}

void charge_allowances(shop& after, booking& hold, const sku_name& sku, units growth) {
  if (!hold.customer) return;
  if (growth > 0) {
    for (const auto& [name, each] : after.sales) {
      if (!applies(each.rules, sku, hold.channel)) continue;
      hold.charges[{sku, each.number}].held += growth;
      after.allowances[{each.number, *hold.customer}] += growth;
    }
    return;
  }
  for (auto& [under, charged] : hold.charges) {
    const units freed = under.first == sku ? std::min(charged.held, -growth) : 0;
    charged.held -= freed;
    after.allowances[{under.second, *hold.customer}] -= freed;
  }
}

void settle_shipped_charges(booking& hold) {
  for (auto& [under, charged] : hold.charges) {
    const units gone = std::max<units>(charged.held - hold.held_of(under.first), 0);
    charged = {charged.held - gone, charged.shipped + gone};
  }
}

void restore_charges(booking& hold, const sku_name& sku, units quantity) {
  for (auto& [under, charged] : hold.charges) {
    const units back = under.first == sku ? std::min(charged.shipped, quantity) : 0;
    charged = {charged.held + back, charged.shipped - back};
  }
}

}  // namespace holdfast::testing::model
