#include "simulator/model/grants.hpp"

#include "simulator/model/offers.hpp"
#include "simulator/model/sales.hpp"
#include "simulator/model/sources.hpp"
#include "simulator/promise.hpp"

namespace holdfast::testing::model {
namespace {

units figure_at(const stock_sums& sums, const stock_sums::key_type& where) {
  const auto found = sums.find(where);
  return found != sums.end() ? found->second : 0;
}

/// Checks where the ledger took the units of one grant. Each check throws `broken_promise`.
class grant_check {
public:
  grant_check(const situation& at, const booking& hold, const line_sums& wanted, grant_kind kind,
              waiters turn)
      : at_(at), hold_(hold), wanted_(wanted), kind_(kind), turn_(turn) {
    for (const auto& [sku, quantity] : by_sku(wanted))
      sources_[sku] = sources_of(at.before, sku, hold.channel, hold.options, at.now, turn);
  }

  void check_all_or_nothing(const stock_sums& taken) const {
    sku_sums totals;
    for (const auto& [where, quantity] : taken) totals[where.first] += quantity;
    const bool has_named_units = std::ranges::all_of(wanted_, [&](const auto& entry) {
      const auto& [sku, warehouse] = entry.first;
      return !warehouse || figure_at(taken, {sku, *warehouse}) >= entry.second;
    });
    promise(totals == by_sku(wanted_) && has_named_units,
            "not all or nothing: {} was granted other units than it asked for", hold_.id);
  }

  void check_stock(const sku_name& sku, const warehouse_name& warehouse, units from_shelf,
                   units queued) const {
    const std::vector<source> usable = sources_for(sku, warehouse, from_shelf + queued);
    const auto found = std::ranges::find(usable, warehouse, &source::warehouse);
    const source there = found != usable.end() ? *found : source{};
    const bool is_forced = may_overdraw(sku, warehouse, from_shelf + queued);
    promise(found != usable.end() || is_forced, "barred: {} took {} from {}, which may not sell to it",
            hold_.id, sku, warehouse);
    promise(queued >= 0 && queued <= there.to_come,
            "overpromised: {} pre-ordered {} of {} in {}, whose deliveries had {} for it", hold_.id, queued,
            sku, warehouse, there.to_come);
    promise(queued == 0 || from_shelf >= there.on_shelf.least,
            "wrong allocation: {} pre-ordered {} in {}, which had more on its shelf", hold_.id, sku,
            warehouse);
    if (is_forced) return;
    const units sellable = at_.before.shelf_of(sku, warehouse).sellable(hold_.channel, at_.now).most;
    promise(from_shelf <= sellable, "oversold: {} took {} of {} in {}, which had {} for it", hold_.id,
            from_shelf, sku, warehouse, sellable);
    promise(from_shelf <= there.on_shelf.most, "passed: {} took {} of {} in {}, where the waiters left {}",
            hold_.id, from_shelf, sku, warehouse, there.on_shelf.most);
  }

  /// The writer allocates these two kinds of request itself, so no race excuses another choice.
  void check_rule(const allocation& made, draft& change) const {
    const bool wants_one = hold_.options.one_warehouse && kind_ != grant_kind::addition;
    // For one SKU, `one_warehouse` is the ordinary rule, and the buckets apply it.
    const bool is_for_writer = hold_.options.preorder || (wants_one && sources_.size() > 1);
    if (!is_for_writer || !is_exact_and_enough()) return;
    const auto is_unnamed = [](const auto& line) { return !line.first.second; };
    std::optional<warehouse_name> single;
    if (wants_one && std::ranges::any_of(wanted_, is_unnamed))
      single = single_warehouse_for(wanted_, sources_, hold_.leading_sku);
    promise(made == allocation_by_rule(wanted_, sources_, single),
            "wrong allocation: {} did not take its units in its order of preference", hold_.id);
    change.note_if(single && std::ranges::count_if(wanted_, is_unnamed) > 1, path::one_parcel);
  }

  void note_paths(draft& change) const {
    for (const auto& [sku, usable] : sources_) {
      const product& stock = at_.before.products.at(sku);
      for (const auto& [warehouse, local] : stock.shelves) {
        change.note_if(local.surplus() > 0 && !at_.before.sells_to(warehouse, hold_.channel),
                       path::barred_warehouse);
      }
      change.note_if(!hold_.options.warehouses.empty(), path::own_preference);
      change.note_if(!hold_.kits.empty(), path::kit_granted);
      change.note_if(
          !stock.waiters.empty() && !possible_offers(at_.before, sku, at_.now).at(0).offered.empty(),
          path::sold_beside_an_offer);
    }
  }

private:
  /// A sale made elsewhere may name a warehouse that is not among its own.
  [[nodiscard]] std::vector<source> sources_for(const sku_name& sku, const warehouse_name& warehouse,
                                                units taken) const {
    if (turn_ == waiters::go_first ||
        (taken != wanted_in(wanted_, sku, warehouse) && !is_named_and_short(sku, warehouse, taken)))
      return sources_.at(sku);
    const source_options named{.warehouses = {warehouse}, .preorder = hold_.options.preorder};
    return sources_of(at_.before, sku, hold_.channel, named, at_.now, waiters::are_ignored);
  }

  [[nodiscard]] bool is_named_and_short(const sku_name& sku, const warehouse_name& warehouse,
                                        units taken) const {
    return wanted_in(wanted_, sku, warehouse) > 0 && may_overdraw(sku, warehouse, taken);
  }

  [[nodiscard]] bool may_be_short_of(const sku_name& sku) const {
    return obtainable_from(sources_.at(sku), wanted_, sku).least < by_sku(wanted_).at(sku);
  }

  [[nodiscard]] bool is_exact_and_enough() const {
    const auto is_exact = [](const source& each) { return each.on_shelf.least == each.on_shelf.most; };
    return std::ranges::all_of(sources_, [&](const auto& entry) {
      return std::ranges::all_of(entry.second, is_exact) && !may_be_short_of(entry.first);
    });
  }

  /// What a sale made elsewhere cannot take is lost in the warehouse that it names, or else in the first that
  /// it may use, or else in the SKU's first.
  [[nodiscard]] bool may_overdraw(const sku_name& sku, const warehouse_name& warehouse,
                                  units quantity) const {
    if (turn_ == waiters::go_first || !may_be_short_of(sku)) return false;
    std::vector<warehouse_name> usable = hold_.options.warehouses;
    if (usable.empty()) usable = at_.before.preferred_warehouses(sku);
    std::erase_if(usable,
                  [&](const warehouse_name& each) { return !at_.before.sells_to(each, hold_.channel); });
    usable.push_back(at_.before.preferred_warehouses(sku).front());
    return quantity == wanted_in(wanted_, sku, warehouse) || warehouse == usable.front();
  }

  const situation& at_;
  const booking& hold_;
  const line_sums& wanted_;
  grant_kind kind_;
  waiters turn_;
  source_map sources_;
};

/// A sale made elsewhere stands behind the waiters like any newcomer. If it is short there, it passes them.
void check_grant(const situation& at, draft& change, const booking& hold, const line_sums& wanted,
                 grant_kind kind, const allocation& made) {
  const auto check_with = [&](waiters turn) {
    const grant_check check{at, hold, wanted, kind, turn};
    check.check_all_or_nothing(change.chosen.taken);
    for (const auto& [where, quantity] : change.chosen.taken) {
      check.check_stock(where.first, where.second, figure_at(made.from_shelves, where),
                        figure_at(made.from_deliveries, where));
    }
    check.check_rule(made, change);
    check.note_paths(change);
  };
  try {
    check_with(waiters::go_first);
  } catch (const broken_promise&) {
    if (kind != grant_kind::already_sold) throw;
    check_with(waiters::are_ignored);
  }
}

allocation allocation_chosen(draft& change, const booking& hold) {
  allocation made;
  for (const auto& [where, quantity] : change.chosen.taken) {
    const units queued = figure_at(change.chosen.preordered, where) -
                         change.after.shelf_of(where.first, where.second).queued_for(hold.id);
    if (quantity != queued) made.from_shelves[where] = quantity - queued;
    if (queued != 0) made.from_deliveries[where] = queued;
  }
  return made;
}

void add_refusals_by_sales(const situation& at, const booking& hold, sku_sums growth, grant_kind kind,
                           const sku_sums& recharged, ruling& verdict) {
  for (const auto& [sku, quantity] : growth) {
    if (quantity > 0 && kind != grant_kind::late_payment) add_refusals_at_entry(at, hold, sku, verdict);
  }
  for (const auto& [sku, quantity] : recharged) growth[sku] += quantity;
  add_refusals_by_caps(at.before, hold, growth, verdict);
}

}  // namespace

ruling rule_on_grant(const situation& at, const booking& hold, const line_sums& wanted, grant_kind kind,
                     std::function<void(draft&)> change, const sku_sums& given_up,
                     const sku_sums& recharged) {
  ruling verdict = changing(std::move(change));
  sku_sums growth = by_sku(wanted);
  bool may_be_short = false;
  for (const auto& [sku, requested] : growth) {
    if (!at.before.products.contains(sku)) return refused_as(problem_code::unknown_sku);
    if (kind == grant_kind::already_sold) continue;
    const bounds obtainable = obtainable_from(
        sources_of(at.before, sku, hold.channel, hold.options, at.now, waiters::go_first), wanted, sku);
    verdict.supplies[sku] = {requested, obtainable};
    may_be_short = may_be_short || obtainable.least < requested;
  }
  for (const auto& [sku, quantity] : given_up) growth[sku] -= quantity;
  if (kind != grant_kind::already_sold) add_refusals_by_sales(at, hold, growth, kind, recharged, verdict);
  if (may_be_short) verdict.refusals.push_back(problem_code::sold_out);
  return verdict;
}

void grant(const situation& at, draft& change, booking& hold, const line_sums& wanted, grant_kind kind) {
  const allocation made = allocation_chosen(change, hold);
  check_grant(at, change, hold, wanted, kind, made);
  for (const auto& [where, quantity] : change.chosen.taken) {
    const auto& [sku, warehouse] = where;
    const units queued = figure_at(made.from_deliveries, where);
    const units from_shelf = quantity - queued;
    shelf& local = change.move(sku, warehouse, account::free, hold.held_in(), quantity);
    booking_line& line = hold.line_of(sku, warehouse);
    // Each unit has the date of its own delivery.
    for (units unit = 1; unit <= queued; ++unit)
      local.queue.push_back({hold.id, 1, at.before.shelf_of(sku, warehouse).date_for_next(unit, at.now)});
    kind == grant_kind::already_sold ? local.allow_for_forced_grant(from_shelf)
                                     : local.allow_for_grant(hold.channel, from_shelf, at.now);
    line.quantity += quantity;
    line.held += quantity;
    line.named += wanted_in(wanted, sku, warehouse);
  }
  change.note_if(!made.from_deliveries.empty(), path::preordered);
}

void grant_whole(const situation& at, draft& change, booking hold, const line_sums& wanted, grant_kind kind) {
  grant(at, change, hold, wanted, kind);
  for (const auto& [sku, quantity] : by_sku(wanted)) charge_allowances(change.after, hold, sku, quantity);
  change.store(std::move(hold));
}

}  // namespace holdfast::testing::model
