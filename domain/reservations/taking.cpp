#include "holdfast/domain/reservations/taking.hpp"

#include <algorithm>
#include <numeric>

#include "holdfast/base/ensure.hpp"
#include "holdfast/domain/reservations/holding.hpp"
#include "holdfast/domain/reservations/queueing.hpp"
#include "holdfast/domain/reservations/removals.hpp"
#include "holdfast/domain/sales/charges.hpp"
#include "holdfast/domain/stock/deliveries.hpp"

namespace holdfast {
namespace {

bool is_covered(open_sku& sku, const sku_request& part) {
  const portions& parts = part.granted.parts;
  const units granted = std::accumulate(parts.begin(), parts.end(), units{0},
                                        [](units sum, const portion& each) { return sum + each.quantity; });
  return part.granted.epoch == sku.stock().epoch && granted == part.wanted.total() &&
         covers(sku.layout(), sku.unsold(), parts, part.wanted);
}

/// All that can be wrong with a take, apart from its SKUs and their stock.
std::optional<problem> check_terms(const working_set& open, const batch_entry& each) {
  const auto& take = std::get<change::take>(each.action);
  if (const warehouse_book& book = open.books.warehouses;
      !book.defined().empty() && take.why != cause::late_pay) {
    if (auto refused =
            take.has_new_warehouses ? book.check_known(*take.draft.details->source.warehouses) : std::nullopt)
      return refused;
    for (const sku_request& part : take.requests) {
      for (const named_units& named : part.wanted.named) {
        if (auto refused = book.check_known(named.warehouse)) return refused;
      }
    }
  }
  return check_sales(open, take, std::get_if<reservation>(&each.subject));
}

/// Makes the entry's reservation what the take says. `fill` gives it the units of one request.
void carry_out(working_set& open, batch_entry& each, const auto& fill) {
  auto& take = std::get<change::take>(each.action);
  const auto* before = std::get_if<reservation>(&each.subject);
  each.has_new_customer = before != nullptr && before->customer != take.draft.customer;
  const bool is_edit = take.exchange != nullptr;
  if (!is_edit) each.subject = std::move(take.draft);
  auto& hold = std::get<reservation>(each.subject);
  if (is_edit) {
    give_up_for_edit(open, each, take);
    if (each.has_new_customer) refund_charges(open, hold);
    move_holdings(open, each, take.why, take.draft.state);
    hold.customer = std::move(take.draft.customer);
    hold.expires_at = take.draft.expires_at;
    hold.lapsed_from.reset();
    hold.details = std::move(take.draft.details);
  }
  hold.lines.reserve(take.requests.size());
  for (sku_request& part : take.requests) {
    holder adding{open, each, part.sku, take.why, is_edit};
    fill(adding, part);
    adding.note_named(part.wanted);
    if (!each.has_new_customer) charge_sales(open, hold, part.sku, part.growth());
  }
  if (each.has_new_customer) {
    for (const reservation_line& line : hold.lines) charge_sales(open, hold, line.sku, line.held);
  }
  if (!is_edit) note_new_lines(open, each, take.why);
  open.note_unless_moved(each, take.why);
  each.outcome = verdict::changed;
}

/// The demand, with the units that may come from anywhere asked of `warehouse`.
demand confined_to(demand wanted, const warehouse_name& warehouse) {
  if (wanted.anywhere == 0) return wanted;
  auto named = std::ranges::find(wanted.named, warehouse, &named_units::warehouse);
  if (named == wanted.named.end()) named = wanted.named.insert(named, {warehouse});
  named->quantity += std::exchange(wanted.anywhere, 0);
  return wanted;
}

/// The first usable warehouse that has on its shelves all the lines which name none.
std::optional<warehouse_name> find_one_warehouse(working_set& open, const change::take& take,
                                                 const auto& unsold_in) {
  if (!take.draft.details->source.one_warehouse || take.exchange) return std::nullopt;
  struct loose_line {
    const pool_layout* layout;
    pool_units unsold;
    const demand* wanted;
  };
  std::vector<loose_line> loose;
  for (const sku_request& part : take.requests) {
    open_sku& sku = open.skus.at(part.sku);
    if (part.wanted.anywhere > 0) loose.push_back({&sku.layout(), unsold_in(sku), &part.wanted});
  }
  if (loose.empty()) return std::nullopt;
  for (const shelf* candidate : usable_shelves(*loose.front().layout, *loose.front().wanted)) {
    const auto lacking = std::ranges::find_if(loose, [&](const loose_line& each) {
      const auto& [layout, unsold, wanted] = each;
      const shelf* from = layout->find(candidate->warehouse);
      const auto named = std::ranges::find(wanted->named, candidate->warehouse, &named_units::warehouse);
      return from == nullptr || sellable(*layout, *from, unsold, wanted->channel) <
                                    wanted->anywhere + (named != wanted->named.end() ? named->quantity : 0);
    });
    if (lacking == loose.end()) return candidate->warehouse;
    // A SKU that one warehouse lacks is the likeliest to rule out the next.
    std::iter_swap(loose.begin(), lacking);
  }
  return std::nullopt;
}

/// For a take that needs no grants, and that the stock covers. It chooses all its units first, since what an
/// edit gives up may let a waiter claim them.
void take_directly(working_set& open, batch_entry& each) {
  const auto& take = std::get<change::take>(each.action);
  const std::optional<warehouse_name> chosen =
      find_one_warehouse(open, take, [](open_sku& sku) { return sku.unsold(); });
  std::vector<std::pair<portions, std::vector<named_units>>> sources;
  sources.reserve(take.requests.size());
  for (const sku_request& part : take.requests) {
    open_sku& sku = open.skus.at(part.sku);
    supply_plan plan = plan_supply(sku.stock(), sku.layout(), sku.unsold(),
                                   chosen ? confined_to(part.wanted, *chosen) : part.wanted,
                                   take.draft.details->source.preorder, open.now);
    ensure(plan.total() == part.wanted.total(), "a reservation gets all that it asks for, or nothing");
    sources.emplace_back(allocate(sku.layout(), sku.unsold(), plan.from_shelves).value(),
                         std::move(plan.from_deliveries));
  }
  auto next = sources.begin();
  carry_out(open, each, [&](holder& adding, const sku_request& /*part*/) {
    adding.take_from_pools(next->first);
    adding.join_queues(next++->second);
  });
}

/// Where a sale that was made elsewhere, and names no warehouse, is short.
warehouse_name warehouse_to_charge(const working_set& open, open_sku& sku, const demand& wanted) {
  for (const warehouse_name& listed : *wanted.warehouses) {
    if (open.books.warehouses.rules_of(listed)->serves(wanted.channel)) return listed;
  }
  const shelf_list usable = usable_shelves(sku.layout(), wanted);
  return usable.empty() ? sku.layout().shelves.front().warehouse : usable.front()->warehouse;
}

std::optional<problem> check_limits(working_set& open, const sku_request& part) {
  open_sku& sku = open.skus.at(part.sku);
  const auto is_new = [&](const warehouse_name& warehouse) { return sku.find(warehouse) == nullptr; };
  const std::size_t warehouses = sku.stock().warehouses.size() +
                                 std::ranges::count_if(part.wanted.named, is_new, &named_units::warehouse) +
                                 (is_new(warehouse_to_charge(open, sku, part.wanted)) ? 1 : 0);
  const bool is_too_deep = std::ranges::any_of(sku.stock().warehouses, [&](const warehouse_stock& local) {
    return local.shortfall() + part.wanted.total() > on_hand_max / 2;
  });
  if (warehouses <= warehouses_per_sku_max && !is_too_deep) return std::nullopt;
  return refusal(problem_code::too_large,
                 "'{}' would pass the limit of {} warehouses, or of {} missing units in one", part.sku,
                 warehouses_per_sku_max, on_hand_max / 2);
}

std::optional<problem> find_refusal(working_set& open, const batch_entry& each) {
  const auto& take = std::get<change::take>(each.action);
  for (const sku_request& part : take.requests) {
    if (!open.skus.contains(part.sku)) return unknown_sku(part.sku);
  }
  if (std::optional<problem> refused = check_terms(open, each)) return refused;
  std::vector<shortage> shortages;
  for (const sku_request& part : take.requests) {
    open_sku& sku = open.skus.at(part.sku);
    units there = obtainable(sku.layout(), sku.unsold(), part.wanted);
    if (there < part.wanted.total() && take.draft.details->source.preorder) {
      if (std::optional<problem> refused = check_queue_room(sku)) return refused;
      there = plan_supply(sku.stock(), sku.layout(), sku.unsold(), part.wanted, true, open.now).total();
    }
    if (there == part.wanted.total()) continue;
    if (each.is_brief) return problem{problem_code::sold_out};
    shortages.push_back({part.sku, part.wanted.total(), there});
  }
  return shortages.empty() ? std::nullopt : std::optional{sold_out(std::move(shortages))};
}

void ask_again(working_set& open, batch_entry& each) {
  each.outcome = verdict::take_again;
  for (const sku_request& part : std::get<change::take>(each.action).requests) {
    open_sku& sku = open.skus.at(part.sku);
    if (part.granted.epoch == epoch::none || part.granted.epoch == sku.stock().epoch) continue;
    sku.note_void_grant(part.granted.epoch);
    if (!part.granted.parts.empty()) each.outcome = verdict::overtaken;
  }
}

}  // namespace

bool take_granted(working_set& open, batch_entry& each) {
  auto& take = std::get<change::take>(each.action);
  const bool is_granted = std::ranges::all_of(take.requests, [&](const sku_request& part) {
    open_sku* found = part.granted.parts.empty() ? nullptr : open.skus.find(part.sku);
    return found != nullptr && is_covered(*found, part);
  });
  if (!is_granted || check_terms(open, each)) return false;
  carry_out(open, each, [&](holder& adding, sku_request& part) {
    adding.take_from_pools(part.granted.parts);
    // Only what is left on an entry goes back to the buckets.
    adding.sku().spend_grant(std::exchange(part.granted.parts, {}));
  });
  return true;
}

bool judge_unfilled(working_set& open, batch_entry& each) {
  const auto& take = std::get<change::take>(each.action);
  std::optional<problem> refused = find_refusal(open, each);
  const bool is_short = refused && refused->code == problem_code::sold_out;
  const bool is_unsettled =
      (!refused || is_short) && std::ranges::any_of(take.requests, [&](const sku_request& part) {
        return open.skus.at(part.sku).is_serving_waiters();
      });
  if (is_short && take.why == cause::already_sold) return false;
  if (is_short && take.wait > millis{}) {
    join_waitlist(open, each);
  } else if (is_unsettled ||
             (refused && take.why == cause::late_pay && open.swept_until <= take.decided_at)) {
    each.outcome = verdict::too_early;
  } else if (!refused) {
    take.needs_grants() ? ask_again(open, each) : take_directly(open, each);
  } else if (take.why == cause::late_pay) {
    std::get<reservation>(each.subject).state = hold_state::refund_due;
    open.note_unless_moved(each, cause::refund_due);
    each.outcome = verdict::changed;
  } else {
    each.reply = std::move(*refused);
  }
  return true;
}

bool take_by_force(working_set& open, batch_entry& each) {
  auto& take = std::get<change::take>(each.action);
  for (const sku_request& part : take.requests) {
    if (std::optional<problem> refused = check_limits(open, part)) {
      each.reply = std::move(*refused);
      return true;
    }
  }
  // The goods have been sold, whoever waits for them.
  const auto unsold_in = [](open_sku& sku) { return unsold_of(sku.stock()); };
  const std::optional<warehouse_name> chosen = find_one_warehouse(open, take, unsold_in);
  const bool preorder = take.draft.details->source.preorder;
  carry_out(open, each, [&](holder& adding, const sku_request& part) {
    open_sku& sku = adding.sku();
    const auto force = [&](const demand& wanted, const warehouse_name& charged) {
      pool_units unsold = unsold_in(sku);
      const supply_plan plan = plan_supply(sku.stock(), sku.layout(), unsold, wanted, preorder, open.now);
      adding.take_from_pools(allocate(sku.layout(), unsold, plan.from_shelves).value());
      adding.join_queues(plan.from_deliveries);
      adding.overdraw_in(charged, wanted.total() - plan.total());
    };
    const demand wanted = chosen ? confined_to(part.wanted, *chosen) : part.wanted;
    const warehouse_name preferred = warehouse_to_charge(open, sku, wanted);
    for (const named_units& named : wanted.named) force({wanted.channel, 0, {named}}, named.warehouse);
    force({wanted.channel, wanted.anywhere, {}, wanted.warehouses}, preferred);
    sku.raise_epoch();
  });
  return true;
}

}  // namespace holdfast
