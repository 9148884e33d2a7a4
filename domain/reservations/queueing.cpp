#include "holdfast/domain/reservations/queueing.hpp"

#include <algorithm>

#include "holdfast/domain/reservations/holding.hpp"
#include "holdfast/domain/sales/charges.hpp"

namespace holdfast {
namespace {

bool take_offer(working_set& open, batch_entry& each, reservation& hold) {
  const wait_terms terms = hold.details->wait.value();
  const std::optional<portions> parts =
      open.skus.at(terms.sku).leave_waitlist(terms.ticket, terms.quantity, true);
  if (!parts) return false;
  hold.state = terms.state;
  hold.expires_at = open.now + terms.ttl;
  hold.place = 0;
  hold.details.change().wait.reset();
  holder{open, each, terms.sku, cause::offer, false}.take_from_pools(*parts);
  note_new_lines(open, each, cause::offer);
  return true;
}

/// Drops from the lines what has been served, and tells the places what has become of the reservation.
void restate_lines(working_set& open, reservation& hold) {
  for (reservation_line& line : hold.lines) {
    if (line.preordered == 0) continue;
    open_sku& sku = open.skus.at(line.sku);
    const preorder_queue::standing queued = sku.preorders_in(line.warehouse).standing_of(hold.id);
    line.preordered = queued.waiting;
    line.expected_at = queued.expected_at;
    sku.restate_preorder(line.warehouse, hold.id, line.preordered,
                         hold.state == hold_state::cart && line.preordered == line.held);
  }
}

bool take_arrivals(working_set& open, batch_entry& each, reservation& hold) {
  const bool is_behind = std::ranges::any_of(hold.lines, [&](const reservation_line& line) {
    return line.preordered > 0 &&
           open.skus.at(line.sku).preorders_in(line.warehouse).standing_of(hold.id).waiting !=
               line.preordered;
  });
  if (!is_behind) return false;
  restate_lines(open, hold);
  open.note_unless_moved(each, hold.has_preordered() ? cause::partly_arrive : cause::arrive);
  return true;
}

/// How many of a cart's units in a stock the shortfall takes, once it has taken those of the other carts.
units units_lost(open_sku& sku, const reservation& cart, const reservation_line& line) {
  const warehouse_stock& local = *sku.find(line.warehouse);
  if (line.held == 0 || local.shortfall() == 0) return 0;
  units other_carts = local.level.cart - line.held;
  // Only otherwise does it matter who is where in the queue, which takes a walk from its end.
  if (local.shortfall() <= other_carts - local.queued) return 0;
  if (local.backordered() > 0) {
    const preorder_queue& queue = sku.preorders_in(line.warehouse);
    if (queue.is_covered_cart(cart.id, local.backordered())) return 0;
    other_carts -= queue.units_of_covered_carts(local.backordered());
  }
  return std::clamp<units>(local.shortfall() - other_carts, 0, line.held);
}

}  // namespace

bool collect_due_units(working_set& open, batch_entry& each) {
  auto* hold = std::get_if<reservation>(&each.subject);
  if (hold == nullptr) return false;
  // Any other change to a waiter ends its wait.
  const bool has_collected =
      hold->state == hold_state::waiting
          ? std::holds_alternative<change::confirm>(each.action) && take_offer(open, each, *hold)
          : take_arrivals(open, each, *hold);
  if (has_collected) each.outcome = verdict::changed;
  return has_collected;
}

void join_waitlist(working_set& open, batch_entry& each) {
  auto& take = std::get<change::take>(each.action);
  const sku_request& part = take.requests.front();
  open_sku& sku = open.skus.at(part.sku);
  if (std::optional<problem> refused = check_queue_room(sku)) {
    each.reply = std::move(*refused);
    return;
  }
  auto& hold = each.subject.emplace<reservation>(std::move(take.draft));
  const units quantity = part.wanted.total();
  hold.details.change().wait = {part.sku, quantity, hold.state, hold.expires_at.value() - take.decided_at,
                                sku.join({part.sku, {}, quantity, hold.id, {}, hold.channel})};
  hold.state = hold_state::waiting;
  hold.expires_at = take.decided_at + take.wait;
  charge_sales(open, hold, part.sku, quantity);
  open.note_unless_moved(each, cause::wait);
  each.outcome = verdict::changed;
}

void leave_waitlist(working_set& open, batch_entry& each, cause why) {
  auto& hold = std::get<reservation>(each.subject);
  const wait_terms& terms = hold.details->wait.value();
  open.skus.at(terms.sku).leave_waitlist(terms.ticket, terms.quantity, false);
  refund_charges(open, hold);
  why == cause::expire ? void(hold.lapsed_from = hold.state) : hold.expires_at.reset();
  hold.state = why == cause::expire ? hold_state::expired : hold_state::cancelled;
  hold.place = 0;
  open.note_unless_moved(each, why);
  each.outcome = verdict::changed;
}

void follow_preorders(working_set& open, batch_entry& each) {
  auto& hold = std::get<reservation>(each.subject);
  restate_lines(open, hold);
  if (!hold.has_preordered() && std::ranges::any_of(hold.lines, &reservation_line::held))
    open.journal.push_back({&each, cause::arrive});
}

void note_place(const working_set& open, batch_entry& each) {
  auto* hold = std::get_if<reservation>(&each.subject);
  if (hold == nullptr || hold->state != hold_state::waiting || each.outcome == verdict::damaged) return;
  const wait_terms& terms = hold->details->wait.value();
  hold->place = open.skus.at(terms.sku).queues()->waiters.place_of(terms.ticket);
  if (auto* known = std::get_if<change::confirm>(&each.action); known != nullptr && known->refusal)
    known->refusal->place = hold->place;
}

std::optional<problem> check_queue_room(const open_sku& sku) {
  if (sku.queues() == nullptr || sku.queues()->size() < queued_per_sku_max) return std::nullopt;
  return refusal(problem_code::too_large, "{} reservations queue for '{}', which is the limit",
                 queued_per_sku_max, sku.stock().sku);
}

std::optional<problem> check_checkout(working_set& open, const reservation& cart) {
  std::vector<shortage> shortages;
  for (const reservation_line& line : cart.lines) {
    const units lost = units_lost(open.skus.at(line.sku), cart, line);
    if (lost == 0) continue;
    if (shortages.empty() || shortages.back().sku != line.sku)
      shortages.push_back({line.sku, cart.held_of(line.sku), cart.held_of(line.sku)});
    shortages.back().sellable -= lost;
  }
  return shortages.empty() ? std::nullopt : std::optional{sold_out(std::move(shortages))};
}

}  // namespace holdfast
