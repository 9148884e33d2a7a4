#include "simulator/judge/viewpoint.hpp"
#include "simulator/model/rules.hpp"
#include "simulator/model/sources.hpp"

namespace holdfast::testing {
namespace {

/// Whether `shown` is the sum of the SKU's figures in these warehouses.
bool are_figures_of(const viewpoint& from, const read_stock& query, const std::vector<warehouse_name>& names,
                    model::waiters turn, const stock_figures& shown) {
  stock_figures sum{.shared = shown.shared, .sellable = shown.sellable, .quotas = shown.quotas};
  std::map<channel_name, model::bounds> quotas;
  for (const warehouse_name& name : names) {
    const model::shelf& each = from.shop().shelf_of(query.sku, name);
    sum.on_hand += each.on_hand;
    sum.available += each.available();
    sum.safety += each.safety();
    sum.cart += each.cart;
    sum.ordered += each.ordered;
    sum.paid += each.paid;
    sum.shortfall += each.shortfall();
    sum.unsellable += each.unsellable();
    sum.incoming += each.incoming();
    sum.backordered += each.backordered();
    for (const auto& [owner, part] : each.quotas) {
      if (part.is_in_force(from.now)) quotas[owner] += each.sells ? part.unsold : model::bounds{};
    }
  }
  units set_aside = 0;
  for (const auto& [owner, unsold] : shown.quotas) {
    if (!quotas.contains(owner) || !quotas.at(owner).contains(unsold)) return false;
    set_aside += unsold;
  }
  if (shown != sum || shown.quotas.size() != quotas.size() || shown.shared + set_aside != shown.available)
    return false;

  model::bounds sellable;
  for (const model::source& each : sources_of(from.shop(), query.sku, query.channel, {}, from.now, turn)) {
    if (std::ranges::count(names, each.warehouse) > 0) sellable += each.on_shelf;
  }
  return sellable.contains(shown.sellable);
}

bool is_report_on(const viewpoint& from, const read_stock& query, bool is_brief, model::waiters turn,
                  const stock_report& report) {
  std::vector<warehouse_name> names = from.shop().preferred_warehouses(query.sku);
  if (const std::vector<warehouse_name> asked = model::warehouses_in(query); !asked.empty())
    std::erase_if(names, [&](const warehouse_name& name) { return std::ranges::count(asked, name) == 0; });
  const auto is_shown = [&](const warehouse_name& name, const warehouse_figures& shown) {
    return shown.warehouse == name && are_figures_of(from, query, {name}, turn, shown.figures);
  };
  return report.sku == query.sku && report.waiting == from.shop().units_awaited(query.sku) &&
         are_figures_of(from, query, names, turn, report.total) &&
         (is_brief ? report.warehouses.empty() : std::ranges::equal(names, report.warehouses, is_shown));
}

/// Only the writer knows what the waiters are about to get, and a read may do without the writer.
bool is_reading_of(const viewpoint& from, const read_stock& query, const stock_report& report) {
  return is_report_on(from, query, false, model::waiters::go_first, report) ||
         (report.waiting > 0 && is_report_on(from, query, false, model::waiters::are_ignored, report));
}

/// `local` is as the count found it.
bool is_effect_of(const count_stock& call, const model::shelf& local, const count_effect& shown) {
  const units after = shown.is_repeated ? local.on_hand : local.on_hand_after_count(call.on_hand, call.as_of);
  return shown.before == local.on_hand && shown.after == after && shown.held == local.held() &&
         shown.is_ignored == local.is_outdated(call.as_of);
}

bool is_answer_to_count(const viewpoint& from, const count_stock& call, const count_effect& shown) {
  if (shown.is_repeated) return is_effect_of(call, from.shop().shelf_of(call.sku, call.warehouse), shown);
  return from.is_own_change() &&
         is_effect_of(call, from.past.at(from.when - 1).state.shelf_of(call.sku, call.warehouse), shown);
}

bool has_policy_of(const model::shelf& local, std::int64_t priority, const warehouse_stock& shown,
                   instant now) {
  model::quota_map in_force = local.quotas;
  std::erase_if(in_force, [&](const auto& entry) { return !entry.second.is_in_force(now); });
  const auto is_shown = [](const auto& known, const quota& part) {
    return part.channel == known.first && known.second.unsold.contains(part.unsold) &&
           part.keep == known.second.keep && part.borrow == known.second.borrow &&
           part.until == known.second.until;
  };
  return shown.safety_setting == local.safety_setting && shown.priority == priority &&
         shown.counted_at == local.counted_at && shown.low_at == local.low_at &&
         std::ranges::equal(in_force, shown.quotas, is_shown);
}

}  // namespace

bool shows(const viewpoint& from, const model::stock_call& call, const stock_report& report) {
  const auto* count = std::get_if<count_stock>(&call);
  if (report.counted.has_value() != (count != nullptr)) return false;
  if (count != nullptr && !is_answer_to_count(from, *count, *report.counted)) return false;
  const sku_name sku = std::visit([](const auto& each) { return each.sku; }, call);
  return from.asked.is_in_count_batch ||
         is_report_on(from, {sku}, from.asked.wishes.is_brief, model::waiters::go_first, report);
}

bool shows(const viewpoint& from, const count_batch& dry_run, const count_results& results) {
  return std::ranges::equal(dry_run.counts, results.items, [&](const count_stock& call, const auto& item) {
    const model::situation at{from.shop(), from.now};
    const model::ruling verdict =
        from.books().rule_on(at, count_stock{{}, call.sku, call.on_hand, call.warehouse, call.as_of});
    if (const auto* refused = std::get_if<problem>(&item))
      return std::ranges::count(verdict.refusals, refused->code) > 0;
    const auto& effect = std::get<count_effect>(item);
    return verdict.change && !effect.is_repeated &&
           is_effect_of(call, from.shop().shelf_of(call.sku, call.warehouse), effect);
  });
}

bool shows(const viewpoint& from, const read_stock& query, const stock_report& report) {
  return is_reading_of(from, query, report);
}

bool shows(const viewpoint& from, const list_stock& query, const stock_page& page) {
  std::vector<sku_name> skus;
  for (const auto& [sku, stock] : from.shop().products) {
    const bool is_wanted = query.skus.empty() || std::ranges::count(query.skus, sku) > 0;
    if (is_wanted && sku > query.after && (!page.next || sku <= page.next)) skus.push_back(sku);
  }
  return page.items.size() <= query.limit &&
         std::ranges::equal(skus, page.items, [&](const sku_name& sku, const stock_report& report) {
           return is_reading_of(from, {sku, query.warehouse, query.channel, query.warehouses}, report);
         });
}

bool shows(const viewpoint& from, const read_policies& query, const sku_stock& stock) {
  const model::product& known = from.shop().products.at(query.sku);
  return stock.sku == query.sku && stock.pinned_buckets == known.buckets &&
         std::ranges::equal(
             known.shelves, stock.warehouses, [&](const auto& entry, const warehouse_stock& shown) {
               return shown.warehouse == entry.first &&
                      has_policy_of(entry.second, from.shop().priority_of(query.sku, entry.first), shown,
                                    from.now);
             });
}

bool shows(const viewpoint& from, const list_deliveries& query, const delivery_list& list) {
  std::vector<expected_delivery> known;
  for (const auto& [warehouse, local] : from.shop().products.at(query.sku.value()).shelves) {
    for (const auto& [name, each] : local.deliveries) known.push_back({warehouse, each});
  }
  const auto is_same = [](const expected_delivery& one, const expected_delivery& other) {
    return one.warehouse == other.warehouse && one.expected == other.expected;
  };
  const auto date_of = [](const expected_delivery& each) {
    return each.expected.expected_at.value_or(instant::max());
  };
  return std::ranges::is_permutation(known, list.items, is_same) &&
         std::ranges::is_sorted(list.items, {}, date_of);
}

}  // namespace holdfast::testing
