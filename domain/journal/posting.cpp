#include "holdfast/domain/journal/posting.hpp"

#include <algorithm>

#include "holdfast/base/overloaded.hpp"
#include "holdfast/domain/reservations/removals.hpp"
#include "holdfast/domain/reservations/taking.hpp"
#include "holdfast/domain/sales/sale_changes.hpp"
#include "holdfast/domain/stock/stock_calls.hpp"

namespace holdfast {
namespace {

/// A SKU of the entry whose rows have been damaged: it is marked so, or lacks what the stored record has.
const sku_name* find_damage(const working_set& open, const batch_entry& each) {
  const sku_name* found = nullptr;
  if (!open.damaged.empty())
    for_each_sku(each, [&](const sku_name& sku) { found = open.damaged.contains(sku) ? &sku : found; });
  if (found != nullptr || std::holds_alternative<change::confirm>(each.action)) return found;

  if (const auto* repeat = std::get_if<change::report>(&each.action))
    return open.skus.contains(repeat->sku) ? nullptr : &repeat->sku;
  const auto* hold = std::get_if<reservation>(&each.subject);
  if (hold == nullptr) return nullptr;
  for (const reservation_line& line : hold->lines) {
    const open_sku* sku = open.skus.find(line.sku);
    const warehouse_stock* local = sku != nullptr ? sku->find(line.warehouse) : nullptr;
    if (local == nullptr || local->level.held_in(account_of(hold->state)) < line.held) return &line.sku;
  }
  return nullptr;
}

bool is_refused_for_damage(const working_set& open, batch_entry& each) {
  const sku_name* sku = find_damage(open, each);
  if (sku == nullptr) return false;
  each.outcome = verdict::damaged;
  each.reply = damaged_sku(*sku);
  return true;
}

void post_step(working_set& open, batch_entry& each, const change::step& step) {
  auto& hold = std::get<reservation>(each.subject);
  const account source = account_of(hold.state);
  const account target = account_of(step.to);
  for (const reservation_line& line : hold.lines) {
    if (line.held == 0 || source == target) continue;
    open.skus.at(line.sku).change(line.warehouse).level.move(source, target, line.held);
    open.note(each, step.why, line.sku, line.warehouse, source, target, line.held);
  }
  open.note_unless_moved(each, step.why);
  hold.state = step.to;
  hold.expires_at = step.expires_at;
  each.outcome = verdict::changed;
}

void post_early_cancel(working_set& open, batch_entry& each, const change::early_cancel& early) {
  each.subject = reservation{.id = early.id, .state = hold_state::cancelled, .channel = early.channel};
  each.outcome = verdict::changed;
  open.note_unless_moved(each, cause::early_cancel);
}

/// A kind of change that has no rule here does not compile.
void post_other(working_set& open, batch_entry& each) {
  std::visit(overloaded{[](const change::confirm& /*read*/) {}, [](const change::take& /*posted first*/) {},
                        [&](const change::step& step) { post_step(open, each, step); },
                        [&](const change::removal& cut) { post_removal(open, each, cut); },
                        [&](const change::early_cancel& early) { post_early_cancel(open, each, early); },
                        [&](const put_sale& call) { post_sale_change(open, each, call); },
                        [&](const delete_sale& call) { post_sale_change(open, each, call); },
                        [&](const auto& call) { post_stock_call(open, each, call); }},
             each.action);
}

/// A sale may change, so its own entries come after all that were judged by it.
bool is_sale_change(const batch_entry& each) {
  return std::holds_alternative<put_sale>(each.action) || std::holds_alternative<delete_sale>(each.action);
}

void conclude(working_set& open) {
  for (const open_sku& sku : open.skus.all()) {
    if (!sku.is_changed()) continue;
    sku.check_invariants();
    sku.find_signals(open.signals);
    sku.find_effects(open.effects);
  }
  std::ranges::stable_sort(open.signals, {},
                           [](const signal_row& row) -> const sku_name& { return row.signal.sku; });
  for (const auto& [key, used] : open.allowances) {
    if (used.is_changed) open.effects.allowances.push_back({key.first, key.second, used.taken});
  }
}

}  // namespace

void post(working_set& open, std::span<batch_entry* const> entries) {
  std::vector<batch_entry*> unfilled;
  std::vector<batch_entry*> others;
  std::vector<batch_entry*> sale_changes;
  open.journal.reserve(entries.size());
  for (batch_entry* each : entries) {
    each->outcome = verdict::answered;
    if (!std::holds_alternative<change::take>(each->action)) {
      (is_sale_change(*each) ? sale_changes : others).push_back(each);
    } else if (!is_refused_for_damage(open, *each) && !take_granted(open, *each)) {
      unfilled.push_back(each);
    }
  }
  const auto post_all = [&](const std::vector<batch_entry*>& group) {
    for (batch_entry* each : group) {
      if (!is_refused_for_damage(open, *each)) post_other(open, *each);
    }
  };
  std::erase_if(unfilled, [&](batch_entry* each) { return judge_unfilled(open, *each); });
  post_all(others);
  for (batch_entry* each : unfilled) take_by_force(open, *each);
  post_all(sale_changes);
  conclude(open);
}

}  // namespace holdfast
