#include "holdfast/domain/journal/posting.hpp"

#include <algorithm>

#include "holdfast/base/overloaded.hpp"
#include "holdfast/domain/definitions/definition_changes.hpp"
#include "holdfast/domain/reservations/holding.hpp"
#include "holdfast/domain/reservations/queueing.hpp"
#include "holdfast/domain/reservations/removals.hpp"
#include "holdfast/domain/reservations/taking.hpp"
#include "holdfast/domain/stock/stock_calls.hpp"

namespace holdfast {
namespace {

/// How many shelves one commit may look through for the orders that the writer allocates itself.
constexpr std::int64_t searched_shelves_max = 131'072;

bool has_place_of(const open_sku* sku, const wait_terms& terms) {
  return sku != nullptr && sku->queues() != nullptr && sku->queues()->waiters.place_of(terms.ticket) > 0;
}

/// A SKU of the entry whose rows have been damaged: it is marked so, or lacks what the stored record has.
const sku_name* find_damage(const working_set& open, const batch_entry& each) {
  const sku_name* found = nullptr;
  if (!open.damaged.empty())
    for_each_sku(each, [&](const sku_name& sku) { found = open.damaged.contains(sku) ? &sku : found; });
  if (found != nullptr) return found;
  if (const auto* repeat = std::get_if<change::report>(&each.action))
    return open.skus.contains(repeat->sku) ? nullptr : &repeat->sku;
  const auto* hold = std::get_if<reservation>(&each.subject);
  if (hold == nullptr) return nullptr;
  if (hold->state == hold_state::waiting) {
    const wait_terms& terms = hold->details->wait.value();
    return has_place_of(open.skus.find(terms.sku), terms) ? nullptr : &terms.sku;
  }
  if (std::holds_alternative<change::confirm>(each.action) && !hold->has_preordered()) return nullptr;
  for (const reservation_line& line : hold->lines) {
    const open_sku* sku = open.skus.find(line.sku);
    const warehouse_stock* local = sku != nullptr ? sku->find(line.warehouse) : nullptr;
    if (local == nullptr || local->level.held_in(account_of(hold->state)) < line.held ||
        (line.preordered > 0 && sku->queues() == nullptr)) {
      return &line.sku;
    }
  }
  return nullptr;
}

bool is_refused_as_archived(const working_set& open, batch_entry& each) {
  if (!is_archived(each.subject, each.stored_at, open.closed)) return false;
  each.reply = archived_id();
  return true;
}

bool is_refused_for_damage(const working_set& open, batch_entry& each) {
  const sku_name* sku = find_damage(open, each);
  if (sku == nullptr) return false;
  each.outcome = verdict::damaged;
  each.reply = damaged_sku(*sku);
  return true;
}

/// Corrects the kits that the entry relies on, and adds those that it took for stocked SKUs.
bool were_kits_mistaken(const working_set& open, batch_entry& each) {
  bool is_mistaken = false;
  for (kit& assumed : each.kits) {
    if (assumed.components == open.components_of(assumed.name)) continue;
    assumed.components = open.components_of(assumed.name);
    is_mistaken = true;
  }
  if (const auto* take = std::get_if<change::take>(&each.action)) {
    for (const sku_request& part : take->requests) {
      if (!part.granted.parts.empty() || open.components_of(part.sku).empty()) continue;
      each.kits.push_back({part.sku, open.components_of(part.sku)});
      is_mistaken = true;
    }
  }
  if (is_mistaken) each.outcome = verdict::kits_differ;
  return is_mistaken;
}

/// Whether what the entry asks for was decided on things as they are. If not, it has its verdict.
bool is_up_to_date(working_set& open, batch_entry& each) {
  return !is_refused_as_archived(open, each) && !is_refused_for_damage(open, each) &&
         !collect_due_units(open, each) && !were_kits_mistaken(open, each);
}

bool has_preordered(const batch_entry& each) {
  const auto* hold = std::get_if<reservation>(&each.subject);
  return hold != nullptr && hold->has_preordered();
}

/// Applies a rule that returns whether the entry has its verdict, and keeps the queues in step with it.
bool apply(working_set& open, batch_entry& each, bool (*rule)(working_set&, batch_entry&)) {
  const bool had_preordered = has_preordered(each);
  const bool is_done = rule(open, each);
  if (each.outcome == verdict::changed && (had_preordered || has_preordered(each)))
    follow_preorders(open, each);
  return is_done;
}

void post_step(working_set& open, batch_entry& each, const change::step& step) {
  auto& hold = std::get<reservation>(each.subject);
  if (std::optional<problem> refused = step.why == cause::order ? check_checkout(open, hold) : std::nullopt) {
    each.reply = std::move(*refused);
    return;
  }
  move_holdings(open, each, step.why, step.to);
  open.note_unless_moved(each, step.why);
  hold.expires_at = step.expires_at;
  each.outcome = verdict::changed;
}

void post_early_cancel(working_set& open, batch_entry& each, const change::early_cancel& early) {
  each.subject = reservation{.id = early.id, .state = hold_state::cancelled, .channel = early.channel};
  each.outcome = verdict::changed;
  open.note_unless_moved(each, cause::early_cancel);
}

void post_confirm(const working_set& open, change::confirm& known) {
  if (auto refused = known.doubted ? open.books.warehouses.check_known(*known.doubted) : std::nullopt)
    known.refusal = std::move(refused);
}

/// A kind of change that has no rule here does not compile.
bool post_other(working_set& open, batch_entry& each) {
  if (auto* known = std::get_if<change::confirm>(&each.action)) post_confirm(open, *known);
  std::visit(overloaded{[](const change::confirm& /*read*/) {}, [](const change::take& /*posted first*/) {},
                        [&](const change::step& step) { post_step(open, each, step); },
                        [&](const change::removal& cut) { post_removal(open, each, cut); },
                        [&](const change::early_cancel& early) { post_early_cancel(open, each, early); },
                        [&](const change::define& call) { post_definition(open, each, call); },
                        [&](const auto& call) { post_stock_call(open, each, call); }},
             std::as_const(each.action));
  return true;
}

/// A waiter's read may collect its offer, which should not wait for the changes that would shuffle the
/// offers.
bool is_waiter_asking(const batch_entry& each) {
  const auto* hold = std::get_if<reservation>(&each.subject);
  return hold != nullptr && hold->state == hold_state::waiting &&
         std::holds_alternative<change::confirm>(each.action);
}

bool may_end_up_waiting(const batch_entry& each) {
  const auto* hold = std::get_if<reservation>(&each.subject);
  const auto* take = std::get_if<change::take>(&each.action);
  return hold != nullptr ? hold->state == hold_state::waiting : take != nullptr && take->wait > millis{};
}

/// Otherwise one that has been sent back could lose its turn to newer ones again and again.
void put_oldest_searches_first(std::vector<batch_entry*>& takes) {
  const auto take_of = [](const batch_entry* each) -> const change::take& {
    return std::get<change::take>(each->action);
  };
  const auto searches = std::ranges::stable_partition(takes, &change::take::needs_grants, take_of);
  std::ranges::stable_sort(searches, {}, [&](const batch_entry* each) { return take_of(each).decided_at; });
}

/// Returns whether the entry has its verdict. Once `budget` is spent, searches are left to a later commit, so
/// that a rush of them does not hold up the buyers in this one.
bool judge_within(std::int64_t& budget, working_set& open, batch_entry& each) {
  // Another entry's edit may have served its pre-orders meanwhile.
  if (collect_due_units(open, each)) return true;
  const auto& take = std::get<change::take>(each.action);
  if (take.needs_grants() || take.requests.empty()) return apply(open, each, judge_unfilled);
  if (budget <= 0) {
    each.outcome = verdict::too_early;
    return true;
  }
  for (const sku_request& part : take.requests)
    budget -= std::ssize(open.skus.at(part.sku).stock().warehouses);
  return apply(open, each, judge_unfilled);
}

void conclude_stock(working_set& open) {
  for (open_sku& sku : open.skus.all()) sku.conclude(open.signals, open.effects, open.books.warehouses);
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
  std::vector<batch_entry*> definitions;
  std::vector<batch_entry*> waiters;
  open.journal.reserve(entries.size());
  for (batch_entry* each : entries) {
    each->outcome = verdict::answered;
    each->has_new_customer = false;
    if (may_end_up_waiting(*each)) waiters.push_back(each);
    if (std::holds_alternative<change::take>(each->action)) {
      if (is_up_to_date(open, *each) && !apply(open, *each, take_granted)) unfilled.push_back(each);
    } else if (is_waiter_asking(*each)) {
      is_up_to_date(open, *each);
    } else {
      (std::holds_alternative<change::define>(each->action) ? definitions : others).push_back(each);
    }
  }
  const auto post_all = [&](const std::vector<batch_entry*>& group) {
    for (batch_entry* each : group) {
      if (is_up_to_date(open, *each)) apply(open, *each, post_other);
    }
  };
  put_oldest_searches_first(unfilled);
  std::int64_t budget = searched_shelves_max;
  std::erase_if(unfilled, [&](batch_entry* each) { return judge_within(budget, open, *each); });
  post_all(others);
  for (batch_entry* each : unfilled) apply(open, *each, take_by_force);
  conclude_stock(open);
  // These come after all that were judged by the definitions as they stood.
  post_all(definitions);
  for (batch_entry* each : waiters) note_place(open, *each);
}

}  // namespace holdfast
