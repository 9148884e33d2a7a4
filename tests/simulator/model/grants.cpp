#include "simulator/model/grants.hpp"

#include "simulator/model/sales.hpp"
#include "simulator/promise.hpp"

namespace holdfast::testing::model {
namespace {

std::map<sku_name, units> by_sku(const line_sums& lines) {
  std::map<sku_name, units> sums;
  for (const auto& [line, quantity] : lines) sums[line.first] += quantity;
  return sums;
}

units wanted_in(const line_sums& wanted, const sku_name& sku,
                const std::optional<warehouse_name>& warehouse) {
  const auto found = wanted.find({sku, warehouse});
  return found != wanted.end() ? found->second : 0;
}

/// Lines that name a warehouse are filled first, and only from it.
bounds obtainable_of(const situation& at, const booking& hold, const line_sums& wanted, const sku_name& sku) {
  const auto by = [&](units bounds::*end) {
    units named = 0;
    units spare = 0;
    for (const auto& [warehouse, local] : at.before.products.at(sku).shelves) {
      const units there = local.sellable(hold.channel, at.now).*end;
      const units filled = std::min(there, wanted_in(wanted, sku, warehouse));
      named += filled;
      spare += there - filled;
    }
    return named + std::min(spare, wanted_in(wanted, sku, {}));
  };
  return {by(&bounds::least), by(&bounds::most)};
}

void check_all_or_nothing(const choices& chosen, const booking& hold, const line_sums& wanted) {
  std::map<sku_name, units> taken;
  for (const auto& [where, quantity] : chosen.taken) taken[where.first] += quantity;
  const bool has_named_units = std::ranges::all_of(wanted, [&](const auto& entry) {
    const auto& [sku, warehouse] = entry.first;
    const auto found = warehouse ? chosen.taken.find({sku, *warehouse}) : chosen.taken.end();
    return !warehouse || (found != chosen.taken.end() && found->second >= entry.second);
  });
  promise(taken == by_sku(wanted) && has_named_units,
          "not all or nothing: {} was granted other units than it asked for", hold.id);
}

/// What a sale made elsewhere cannot take is lost in the warehouse that it names, or else in the first.
bool may_overdraw(const situation& at, const booking& hold, const line_sums& wanted, const sku_name& sku,
                  const warehouse_name& warehouse, units quantity) {
  return obtainable_of(at, hold, wanted, sku).least < by_sku(wanted).at(sku) &&
         (quantity == wanted_in(wanted, sku, warehouse) ||
          warehouse == at.before.products.at(sku).preferred_warehouses().front());
}

}  // namespace

ruling rule_on_grant(const situation& at, const booking& hold, const line_sums& wanted, grant_kind kind,
                     std::function<void(draft&)> change, const std::map<sku_name, units>& given_up) {
  ruling verdict;
  bool may_be_short = false;
  bool must_be_short = false;
  for (const auto& [sku, requested] : by_sku(wanted)) {
    if (!at.before.products.contains(sku)) return refused_as(problem_code::unknown_sku);
    if (kind == grant_kind::already_sold) continue;
    if (const units growth = requested - (given_up.contains(sku) ? given_up.at(sku) : 0); growth > 0) {
      if (kind == grant_kind::ordinary) add_refusals_at_entry(at, hold, sku, verdict);
      add_refusals_by_cap(at.before, hold, sku, growth, verdict);
    }
    const bounds obtainable = obtainable_of(at, hold, wanted, sku);
    verdict.supplies[sku] = {requested, obtainable};
    may_be_short = may_be_short || obtainable.least < requested;
    must_be_short = must_be_short || obtainable.most < requested;
  }
  if (verdict.refusals.empty() && !must_be_short) verdict.change = std::move(change);
  if (may_be_short) verdict.refusals.push_back(problem_code::sold_out);
  return verdict;
}

void grant(const situation& at, draft& change, booking& hold, const line_sums& wanted, grant_kind kind) {
  check_all_or_nothing(change.chosen, hold, wanted);
  const bool is_forced = kind == grant_kind::already_sold;
  for (const auto& [where, quantity] : change.chosen.taken) {
    const auto& [sku, warehouse] = where;
    const units there = at.before.shelf_of(sku, warehouse).sellable(hold.channel, at.now).most;
    promise(quantity <= there || (is_forced && may_overdraw(at, hold, wanted, sku, warehouse, quantity)),
            "oversold: {} took {} of {} in {}, which had {} for it", hold.id, quantity, sku, warehouse,
            there);
    shelf& local = change.move(sku, warehouse, account::free, hold.held_in(), quantity);
    is_forced ? local.allow_for_forced_grant(quantity)
              : local.allow_for_grant(hold.channel, quantity, at.now);
    booking_line& line = hold.line_of(sku, warehouse);
    line.quantity += quantity;
    line.held += quantity;
    line.named += wanted_in(wanted, sku, warehouse);
  }
}

void grant_whole(const situation& at, draft& change, booking hold, const line_sums& wanted, grant_kind kind) {
  grant(at, change, hold, wanted, kind);
  for (const auto& [sku, quantity] : by_sku(wanted)) charge_allowances(change.after, hold, sku, quantity);
  change.store(std::move(hold));
}

}  // namespace holdfast::testing::model
