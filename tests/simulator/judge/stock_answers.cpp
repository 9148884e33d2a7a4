#include "simulator/judge/viewpoint.hpp"

namespace holdfast::testing {
namespace {

/// Whether `shown` is the sum of these shelves.
bool are_figures_of(const stock_figures& shown, const std::vector<const model::shelf*>& shelves,
                    const std::optional<channel_name>& channel, instant now) {
  stock_figures sum{.shared = shown.shared, .sellable = shown.sellable, .quotas = shown.quotas};
  model::bounds sellable;
  std::map<channel_name, model::bounds> quotas;
  for (const model::shelf* each : shelves) {
    sum.on_hand += each->on_hand;
    sum.available += each->available();
    sum.safety += each->safety();
    sum.cart += each->cart;
    sum.ordered += each->ordered;
    sum.paid += each->paid;
    sum.shortfall += each->shortfall();
    sellable += each->sellable(channel, now);
    for (const auto& [owner, part] : each->quotas) {
      if (part.is_in_force(now)) quotas[owner] += part.unsold;
    }
  }
  units set_aside = 0;
  for (const auto& [owner, unsold] : shown.quotas) {
    if (!quotas.contains(owner) || !quotas.at(owner).contains(unsold)) return false;
    set_aside += unsold;
  }
  return shown == sum && shown.quotas.size() == quotas.size() &&
         shown.shared + set_aside == shown.available && sellable.contains(shown.sellable);
}

bool is_report_on(const viewpoint& from, const read_stock& query, bool is_brief, const stock_report& report) {
  const model::product& stock = from.shop().products.at(query.sku);
  std::vector<warehouse_name> names = stock.preferred_warehouses();
  if (query.warehouse)
    std::erase_if(names, [&](const warehouse_name& name) { return name != query.warehouse; });
  std::vector<const model::shelf*> shelves;
  shelves.reserve(names.size());
  for (const warehouse_name& name : names) shelves.push_back(&stock.shelves.at(name));
  if (is_brief) names.clear();

  const auto is_shown = [&](const warehouse_name& name, const warehouse_figures& shown) {
    return shown.warehouse == name &&
           are_figures_of(shown.figures, {&stock.shelves.at(name)}, query.channel, from.now);
  };
  return report.sku == query.sku && are_figures_of(report.total, shelves, query.channel, from.now) &&
         std::ranges::equal(names, report.warehouses, is_shown);
}

/// `local` is as the count found it.
bool is_effect_of(const count_stock& call, const model::shelf& local, const count_effect& shown) {
  const units after = shown.is_repeated ? local.on_hand : local.on_hand_after_count(call.on_hand, call.as_of);
  return shown.before == local.on_hand && shown.after == after && shown.held == local.held() &&
         shown.is_ignored == local.is_outdated(call.as_of);
}

bool is_answer_to_count(const viewpoint& from, const count_stock& call, const count_effect& shown) {
  if (shown.is_repeated) return is_effect_of(call, from.shop().shelf_of(call.sku, call.warehouse), shown);
  return std::ranges::count(from.past.at(from.when).authors, &from.asked) > 0 &&
         is_effect_of(call, from.past.at(from.when - 1).state.shelf_of(call.sku, call.warehouse), shown);
}

bool has_policy_of(const model::shelf& local, const warehouse_stock& shown, instant now) {
  model::quota_map in_force = local.quotas;
  std::erase_if(in_force, [&](const auto& entry) { return !entry.second.is_in_force(now); });
  const auto is_shown = [](const auto& known, const quota& part) {
    return part.channel == known.first && known.second.unsold.contains(part.unsold) &&
           part.keep == known.second.keep && part.borrow == known.second.borrow &&
           part.until == known.second.until;
  };
  return shown.safety_setting == local.safety_setting && shown.priority == local.priority &&
         shown.counted_at == local.counted_at && std::ranges::equal(in_force, shown.quotas, is_shown);
}

}  // namespace

bool shows(const viewpoint& from, const model::stock_call& call, const stock_report& report) {
  const auto* count = std::get_if<count_stock>(&call);
  if (report.counted.has_value() != (count != nullptr)) return false;
  if (count != nullptr && !is_answer_to_count(from, *count, *report.counted)) return false;
  const sku_name sku = std::visit([](const auto& each) { return each.sku; }, call);
  return from.asked.is_in_count_batch || is_report_on(from, {sku}, from.asked.wishes.is_brief, report);
}

bool shows(const viewpoint& from, const count_batch& dry_run, const count_results& results) {
  return std::ranges::equal(dry_run.counts, results.items, [&](const count_stock& call, const auto& item) {
    const auto* effect = std::get_if<count_effect>(&item);
    return effect != nullptr && !effect->is_repeated &&
           is_effect_of(call, from.shop().shelf_of(call.sku, call.warehouse), *effect);
  });
}

bool shows(const viewpoint& from, const read_stock& query, const stock_report& report) {
  return is_report_on(from, query, false, report);
}

bool shows(const viewpoint& from, const list_stock& query, const stock_page& page) {
  std::vector<sku_name> skus;
  for (const auto& [sku, stock] : from.shop().products) {
    const bool is_wanted = query.skus.empty() || std::ranges::count(query.skus, sku) > 0;
    if (is_wanted && sku > query.after && (!page.next || sku <= page.next)) skus.push_back(sku);
  }
  return page.items.size() <= query.limit &&
         std::ranges::equal(skus, page.items, [&](const sku_name& sku, const stock_report& report) {
           return is_report_on(from, {sku, query.warehouse, query.channel}, false, report);
         });
}

bool shows(const viewpoint& from, const read_policies& query, const sku_stock& stock) {
  const model::product& known = from.shop().products.at(query.sku);
  return stock.sku == query.sku && stock.pinned_buckets == known.buckets &&
         std::ranges::equal(
             known.shelves, stock.warehouses, [&](const auto& entry, const warehouse_stock& shown) {
               return shown.warehouse == entry.first && has_policy_of(entry.second, shown, from.now);
             });
}

}  // namespace holdfast::testing
