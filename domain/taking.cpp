#include "holdfast/domain/taking.hpp"

#include <algorithm>
#include <numeric>

namespace holdfast {
namespace {

std::optional<problem> check_sales(const books& open, const sku_stock& stock, const posting::take& take,
                                   const claim& part) {
  const reservation& draft = take.draft;
  for (const sale& rules : stock.sales) {
    if (!rules.governs(draft.channel)) continue;
    if (!take.is_late_payment) {
      if (auto refused = check_entry(rules, draft.customer, open.now)) return refused;
    }
    if (!draft.customer) continue;
    const units taken = open.allowances.at({rules.serial, *draft.customer}).taken;
    if (auto refused = check_cap(rules, taken, part.wanted.total())) return refused;
  }
  return std::nullopt;
}

bool is_covered(const open_sku& sku, const claim& part) {
  const portions& parts = part.granted.parts;
  const units granted = std::accumulate(parts.begin(), parts.end(), units{0},
                                        [](units sum, const portion& each) { return sum + each.quantity; });
  return part.granted.epoch == sku.stock().epoch && granted == part.wanted.total() &&
         covers(sku.layout(), sku.unsold(), parts, part.wanted.channel);
}

std::vector<sale_serial> charge_sales(books& open, const sku_stock& stock, const reservation& hold,
                                      units quantity) {
  std::vector<sale_serial> charged;
  for (const sale& rules : stock.sales) {
    if (!hold.customer || !rules.governs(hold.channel)) continue;
    allowance& used = open.allowances.at({rules.serial, *hold.customer});
    used = {used.taken + quantity, true};
    charged.push_back(rules.serial);
  }
  return charged;
}

/// Holds one SKU's grant, as one line per warehouse.
void take_claim(books& open, reservation& hold, const claim& part) {
  open_sku& sku = open.skus.at(part.sku);
  const std::vector<sale_serial> sales = charge_sales(open, sku.stock(), hold, part.wanted.total());
  const auto first_line = static_cast<std::ptrdiff_t>(hold.lines.size());
  for (const portion& taken : part.granted.parts) {
    const pool& from = sku.layout().pools[taken.pool];
    const warehouse_name& warehouse = sku.stock().warehouses[from.warehouse].warehouse;
    auto line = std::ranges::find(hold.lines.begin() + first_line, hold.lines.end(), warehouse,
                                  &reservation_line::warehouse);
    if (line == hold.lines.end()) {
      const auto named = std::ranges::find(part.wanted.named, warehouse, &named_units::warehouse);
      line = hold.lines.insert(line, {.sku = part.sku,
                                      .warehouse = warehouse,
                                      .named = named == part.wanted.named.end() ? 0 : named->quantity,
                                      .sales = sales});
    }
    line->quantity += taken.quantity;
    line->held += taken.quantity;
    if (from.channel && from.channel == hold.channel) line->from_quota += taken.quantity;
    sku.take(taken, account_of(hold.state));
  }
}

problem sold_out(std::vector<shortage> shortages) {
  const shortage& first = shortages.front();
  problem refused = refusal(problem_code::sold_out, "'{}': {} requested, {} sellable", first.sku,
                            first.requested, first.sellable);
  if (shortages.size() > 1) refused.detail += fmt::format("; {} more SKUs are short", shortages.size() - 1);
  refused.shortages = std::move(shortages);
  return refused;
}

std::optional<problem> find_refusal(const books& open, const posting::take& take) {
  std::optional<problem> by_sale;
  std::vector<shortage> shortages;
  for (const claim& part : take.claims) {
    const auto found = open.skus.find(part.sku);
    if (found == open.skus.end()) return unknown_sku(part.sku);
    const open_sku& sku = found->second;
    if (!by_sale) by_sale = check_sales(open, sku.stock(), take, part);
    const units there = obtainable(sku.layout(), sku.unsold(), part.wanted);
    if (there < part.wanted.total()) shortages.push_back({part.sku, part.wanted.total(), there});
  }
  if (by_sale || shortages.empty()) return by_sale;
  return sold_out(std::move(shortages));
}

}  // namespace

bool take_granted(books& open, slip& each) {
  auto& take = std::get<posting::take>(each.action);
  const bool is_allowed = std::ranges::all_of(take.claims, [&](const claim& part) {
    if (part.granted.parts.empty()) return false;
    const auto found = open.skus.find(part.sku);
    return found != open.skus.end() && is_covered(found->second, part) &&
           !check_sales(open, found->second.stock(), take, part);
  });
  if (!is_allowed) return false;

  auto& hold = each.subject.emplace<reservation>(std::move(take.draft));
  for (claim& part : take.claims) {
    take_claim(open, hold, part);
    part.granted.parts.clear();  // Spent: only what is left on a slip goes back to the buckets.
  }
  for (const reservation_line& line : hold.lines) {
    open.journal.push_back({&each.subject, &line == hold.lines.data(), line.held, line.sku.text(),
                            line.warehouse.text(), account::free, account_of(hold.state)});
  }
  each.outcome = verdict::changed;
  return true;
}

void judge_unfilled(books& open, slip& each) {
  const auto& take = std::get<posting::take>(each.action);
  std::optional<problem> refused = find_refusal(open, take);
  if (!refused) {
    each.outcome = verdict::take_again;
    for (const claim& part : take.claims) {
      open_sku& sku = open.skus.at(part.sku);
      if (part.granted.epoch == epoch::none || part.granted.epoch == sku.stock().epoch) continue;
      sku.note_void_grant(part.granted.epoch);
      if (!part.granted.parts.empty()) each.outcome = verdict::overtaken;
    }
  } else if (take.is_late_payment) {
    std::get<reservation>(each.subject).state = hold_state::refund_due;
    open.journal.push_back({&each.subject, true});
    each.outcome = verdict::changed;
  } else {
    each.reply = std::move(*refused);
  }
}

}  // namespace holdfast
