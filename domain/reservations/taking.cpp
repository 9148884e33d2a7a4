#include "holdfast/domain/reservations/taking.hpp"

#include <algorithm>
#include <numeric>

#include "holdfast/domain/reservations/removals.hpp"

namespace holdfast {
namespace {

std::optional<problem> check_sales(const working_set& open, const change::take& take,
                                   const sku_request& part) {
  const reservation& draft = take.draft;
  if (take.why == cause::already_sold || part.growth() == 0) return std::nullopt;
  for (const sale& rules : open.sales.of(part.sku)) {
    if (!rules.governs(draft.channel)) continue;
    if (take.why != cause::late_pay) {
      if (auto refused = check_entry(rules, draft.customer, open.now)) return refused;
    }
    if (!draft.customer) continue;
    const units taken = open.allowances.at({rules.serial, *draft.customer}).taken;
    if (auto refused = check_cap(rules, taken, part.growth())) return refused;
  }
  return std::nullopt;
}

bool is_covered(const open_sku& sku, const sku_request& part) {
  const portions& parts = part.granted.parts;
  const units granted = std::accumulate(parts.begin(), parts.end(), units{0},
                                        [](units sum, const portion& each) { return sum + each.quantity; });
  return part.granted.epoch == sku.stock().epoch && granted == part.wanted.total() &&
         covers(sku.layout(), sku.unsold(), parts, part.wanted.channel);
}

void charge_sales(working_set& open, reservation& hold, const sku_request& part) {
  for (const sale& rules : open.sales.of(part.sku)) {
    if (!hold.customer || !rules.governs(hold.channel) || part.growth() == 0) continue;
    allowance& used = open.allowances.at({rules.serial, *hold.customer});
    used = {used.taken + part.growth(), true};
    auto charge = std::ranges::find(hold.charges, rules.serial, &sale_charge::serial);
    if (charge == hold.charges.end()) charge = hold.charges.insert(charge, {part.sku, rules.serial});
    charge->quantity += part.growth();
  }
}

/// Adds units to the line of a SKU and warehouse. That SKU's lines begin at `first`, if it has any.
reservation_line& add_to_line(reservation& hold, std::size_t first, const sku_name& sku,
                              const warehouse_name& warehouse, units quantity) {
  auto line = hold.lines.begin() + static_cast<std::ptrdiff_t>(first);
  while (line != hold.lines.end() && line->sku == sku && line->warehouse != warehouse) ++line;
  if (line == hold.lines.end() || line->sku != sku) line = hold.lines.insert(line, {sku, warehouse});
  line->quantity += quantity;
  line->held += quantity;
  return *line;
}

void note_named(reservation& hold, std::size_t first, const sku_request& part) {
  for (const named_units& each : part.wanted.named)
    add_to_line(hold, first, part.sku, each.warehouse, 0).named += each.quantity;
}

void hold_portions(open_sku& sku, reservation& hold, std::size_t first, const portions& parts) {
  for (const portion& taken : parts) {
    const pool& from = sku.layout().pools[taken.pool];
    reservation_line& line = add_to_line(hold, first, sku.stock().sku,
                                         sku.stock().warehouses[from.warehouse].warehouse, taken.quantity);
    if (from.channel && from.channel == hold.channel) line.from_quota += taken.quantity;
    sku.take(taken, account_of(hold.state));
  }
}

/// Holds one SKU's grant, which is then spent: only what is left on an entry goes back to the buckets.
void hold_grant(working_set& open, batch_entry& each, sku_request& part, cause why) {
  auto& hold = std::get<reservation>(each.subject);
  open_sku& sku = open.skus.at(part.sku);
  std::size_t first = hold.lines.size();
  if (why == cause::edit) {
    first = std::ranges::find(hold.lines, part.sku, &reservation_line::sku) - hold.lines.begin();
    for (const portion& taken : part.granted.parts) {
      const warehouse_stock& from = sku.stock().warehouses[sku.layout().pools[taken.pool].warehouse];
      open.note(each, why, part.sku, from.warehouse, account::free, account_of(hold.state), taken.quantity);
    }
  }
  hold_portions(sku, hold, first, part.granted.parts);
  note_named(hold, first, part);
  charge_sales(open, hold, part);
  part.granted.parts.clear();
}

void note_new_lines(working_set& open, batch_entry& each, cause why) {
  const auto& hold = std::get<reservation>(each.subject);
  for (const reservation_line& line : hold.lines)
    open.note(each, why, line.sku, line.warehouse, account::free, account_of(hold.state), line.held);
}

/// On a copy of the SKU, whose pools other entries may have changed.
void force_request(working_set& open, reservation& hold, const sku_request& part) {
  open_sku& stored = open.skus.at(part.sku);
  sku_stock copy = stored.stock();
  open_sku sku{copy, open.priorities, open.now, open.fresh_epoch};
  const std::size_t first = hold.lines.size();
  const auto force = [&](demand wanted, const warehouse_name& charged) {
    const units missing = wanted.total() - obtainable(sku.layout(), sku.unsold(), wanted);
    (wanted.named.empty() ? wanted.anywhere : wanted.named.front().quantity) -= missing;
    pool_units unsold = sku.unsold();
    if (wanted.total() > 0) hold_portions(sku, hold, first, allocate(sku.layout(), unsold, wanted).value());
    if (missing == 0) return;
    overdraw(sku.change(charged), missing);
    add_to_line(hold, first, part.sku, charged, missing);
    sku = open_sku{copy, open.priorities, open.now, open.fresh_epoch};
  };
  const warehouse_name preferred = sku.layout().shelves.front().warehouse;
  for (const named_units& each : part.wanted.named) force({hold.channel, 0, {each}}, each.warehouse);
  force({hold.channel, part.wanted.anywhere}, preferred);

  for (const warehouse_stock& local : copy.warehouses) {
    const warehouse_stock* before = stored.find(local.warehouse);
    if (before == nullptr || *before != local) stored.replace(local);
  }
  stored.raise_epoch();
  note_named(hold, first, part);
  charge_sales(open, hold, part);
}

std::optional<problem> check_limits(working_set& open, const sku_request& part) {
  const sku_stock& stock = open.skus.at(part.sku).stock();
  std::size_t warehouses = stock.warehouses.size();
  for (const named_units& each : part.wanted.named)
    warehouses += open.skus.at(part.sku).find(each.warehouse) == nullptr ? 1 : 0;
  const bool is_too_deep = std::ranges::any_of(stock.warehouses, [&](const warehouse_stock& local) {
    return local.shortfall() + part.wanted.total() > on_hand_max / 2;
  });
  if (warehouses <= warehouses_per_sku_max && !is_too_deep) return std::nullopt;
  return refusal(problem_code::too_large,
                 "'{}' would pass the limit of {} warehouses, or of {} missing units in one", part.sku,
                 warehouses_per_sku_max, on_hand_max / 2);
}

std::optional<problem> find_refusal(const working_set& open, const change::take& take, bool is_brief) {
  std::optional<problem> by_sale;
  std::vector<shortage> shortages;
  bool is_short = false;
  for (const sku_request& part : take.requests) {
    const open_sku* found = open.skus.find(part.sku);
    if (found == nullptr) return unknown_sku(part.sku);
    const open_sku& sku = *found;
    if (!by_sale) by_sale = check_sales(open, take, part);
    // Not `sku.unsold()`, which has what the edits of this commit took, but not what they gave up.
    const units there = obtainable(sku.layout(), unsold_of(sku.stock()), part.wanted);
    if (there == part.wanted.total()) continue;
    is_short = true;
    if (!is_brief) shortages.push_back({part.sku, part.wanted.total(), there});
  }
  if (by_sale || !is_short) return by_sale;
  return is_brief ? problem{problem_code::sold_out} : sold_out(std::move(shortages));
}

}  // namespace

bool take_granted(working_set& open, batch_entry& each) {
  auto& take = std::get<change::take>(each.action);
  const bool is_allowed = std::ranges::all_of(take.requests, [&](const sku_request& part) {
    if (part.granted.parts.empty()) return false;
    const open_sku* found = open.skus.find(part.sku);
    return found != nullptr && is_covered(*found, part) && !check_sales(open, take, part);
  });
  if (!is_allowed) return false;

  each.subject = std::move(take.draft);
  if (take.exchange) give_up_for_edit(open, each, *take.exchange, take.requests);
  std::get<reservation>(each.subject).lines.reserve(take.requests.size());
  for (sku_request& part : take.requests) hold_grant(open, each, part, take.why);
  if (!take.exchange) note_new_lines(open, each, take.why);
  each.outcome = verdict::changed;
  return true;
}

bool judge_unfilled(working_set& open, batch_entry& each) {
  const auto& take = std::get<change::take>(each.action);
  std::optional<problem> refused = find_refusal(open, take, each.is_brief);
  if (!refused) {
    each.outcome = verdict::take_again;
    for (const sku_request& part : take.requests) {
      open_sku& sku = open.skus.at(part.sku);
      if (part.granted.epoch == epoch::none || part.granted.epoch == sku.stock().epoch) continue;
      sku.note_void_grant(part.granted.epoch);
      if (!part.granted.parts.empty()) each.outcome = verdict::overtaken;
    }
  } else if (take.why == cause::already_sold && refused->code == problem_code::sold_out) {
    return false;
  } else if (take.why == cause::late_pay && open.swept_until <= take.paid_at) {
    each.outcome = verdict::too_early;
  } else if (take.why == cause::late_pay) {
    std::get<reservation>(each.subject).state = hold_state::refund_due;
    open.note_unless_moved(each, cause::refund_due);
    each.outcome = verdict::changed;
  } else {
    each.reply = std::move(*refused);
  }
  return true;
}

void take_by_force(working_set& open, batch_entry& each) {
  auto& take = std::get<change::take>(each.action);
  for (const sku_request& part : take.requests) {
    if (std::optional<problem> refused = check_limits(open, part)) {
      each.reply = std::move(*refused);
      return;
    }
  }
  auto& hold = each.subject.emplace<reservation>(std::move(take.draft));
  for (const sku_request& part : take.requests) force_request(open, hold, part);
  note_new_lines(open, each, take.why);
  each.outcome = verdict::changed;
}

}  // namespace holdfast
