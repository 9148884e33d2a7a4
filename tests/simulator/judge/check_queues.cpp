#include "simulator/judge/check_queues.hpp"

#include "simulator/model/queues.hpp"
#include "simulator/promise.hpp"

namespace holdfast::testing {
namespace {

/// A commit also opens SKUs for entries that leave no trace.
bool has_surely_opened(const observed_commit& commit, const sku_name& sku) {
  return std::ranges::any_of(commit.changes, [&](const journal_change& change) {
    const auto* policy = std::get_if<set_policy>(&change.told.subject);
    return (policy != nullptr && policy->sku == sku) ||
           std::ranges::count(change.movements, sku, &movement::sku) > 0;
  });
}

bool is_stored(const stored_stock& stored, const shelf_key& where, const channel_name& channel) {
  return stored.quotas.contains(where) &&
         std::ranges::count(stored.quotas.at(where), channel, &quota::channel) > 0;
}

bool has_queues(const model::shop& state) {
  return std::ranges::any_of(state.products, [](const auto& entry) {
    return std::ranges::any_of(entry.second.shelves, [](const auto& each) {
      return !each.second.queue.empty() || each.second.perhaps_served > 0;
    });
  });
}

/// A commit's definitions bind only the next.
model::shop under_definitions_of(const model::shop& at_start, const model::shop& at_end) {
  model::shop state = at_end;
  state.warehouses = at_start.warehouses;
  state.apply_warehouse_rules();
  return state;
}

}  // namespace

std::optional<model::draft> replay_quota_ends(const model::shop& before, const observed_commit& commit,
                                              instant now) {
  std::optional<model::draft> made;
  for (const auto& [sku, stock] : before.products) {
    for (const auto& [warehouse, local] : stock.shelves) {
      for (const auto& [channel, each] : local.quotas) {
        if (local.queue.empty() || each.is_in_force(now)) continue;
        if (is_stored(commit.stock, {sku, warehouse}, channel) && !has_surely_opened(commit, sku)) continue;
        if (!made) made = {before, now};
        made->note_if(end_quota(made->after.open(sku, warehouse), channel) > 0,
                      model::path::queue_served_by_quota_end);
      }
    }
  }
  return made;
}

std::optional<model::draft> replay_leftovers(const model::shop& at_start, const model::shop& at_end,
                                             const observed_commit& commit, instant now) {
  if (commit.stock.queued.empty() && !has_queues(at_end)) return std::nullopt;
  std::optional<model::shop> redefined;
  if (at_start.warehouses != at_end.warehouses) redefined = under_definitions_of(at_start, at_end);
  std::optional<model::draft> made;
  for (const auto& [sku, stock] : at_end.products) {
    for (const auto& [warehouse, local] : stock.shelves) {
      const auto stored = commit.stock.queued.find({sku, warehouse});
      const units served = local.queued() - (stored != commit.stock.queued.end() ? stored->second : 0);
      if (served == 0 && local.perhaps_served == 0 && !has_surely_opened(commit, sku)) continue;
      const units due = leftovers_for_queue(redefined ? *redefined : at_end, sku, warehouse, now);
      promise(served >= due && served <= due + local.perhaps_served,
              "wrong queue: that of {} in {} should have {} units left, and has {}", sku, warehouse,
              local.queued() - due, local.queued() - served);
      if (served == 0 && local.perhaps_served == 0) continue;
      if (!made) made = {at_end, now};
      model::shelf& changed = made->after.open(sku, warehouse);
      changed.perhaps_served = 0;
      made->note_if(changed.serve_queue(served) > 0, model::path::queue_served_by_leftovers);
    }
  }
  return made;
}

void check_arrivals_told(const model::shop& after, const observed_commit& commit) {
  for (const journal_change& change : commit.changes) {
    const auto* stored = std::get_if<reservation>(&change.told.subject);
    if (stored == nullptr) continue;
    const model::booking& hold = *after.find(stored->id);
    promise(!hold.awaits_arrival || hold.has_any(&model::booking_line::preordered),
            "untold: no event says that {} has nothing left in a queue", hold.id);
  }
}

}  // namespace holdfast::testing
