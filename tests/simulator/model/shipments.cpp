#include "simulator/model/rules.hpp"
#include "simulator/model/sales.hpp"
#include "simulator/model/steps.hpp"

namespace holdfast::testing::model {
namespace {

units unreturned_units(const booking_line& line) {
  return line.shipped - line.returned;
}

/// A step that has no answer of its own for a waiter may also say that it does not fit.
ruling refused_as_unpaid(const booking& hold) {
  return hold.state == hold_state::waiting ? refused_as(problem_code::waiting, problem_code::wrong_state)
                                           : refused_in_state_of(hold);
}

void ship_units(const situation& at, draft& change, booking hold, const ship& request,
                const line_figures& drawn) {
  hold.left_at = request.at.value_or(at.now);
  hold.left_after_count = false;
  for (std::size_t index = 0; index < hold.lines.size(); ++index) {
    booking_line& line = hold.lines[index];
    const units quantity = drawn[index];
    if (at.before.shelf_of(line.sku, line.warehouse).was_counted_since(request.at)) {
      change.free_units(hold, line, quantity, request.at);
    } else if (quantity > 0) {
      hold.left_after_count |= at.before.shelf_of(line.sku, line.warehouse).was_counted_since(hold.left_at);
      change.move(line.sku, line.warehouse, account::paid, account::outside, quantity, request.at)
          .physical_moves.emplace_back(*hold.left_at, -quantity);
    }
    line.shipped += quantity;
    drop_held(line, quantity);
  }
  if (request.at) hold.shipped_at = request.at;
  settle_shipped_charges(hold);
  store_or_end(change, std::move(hold));
}

ruling rule_on_shipment(const situation& at, const booking& hold, const ship& request) {
  if (!hold.has_been_paid()) return refused_in_state_of(hold);
  if (hold.state == hold_state::shipped && !request.part) return no_change();
  const line_figures held = figures_of(hold, &booking_line::held);
  const line_figures arrived = figures_of(hold, [&](const booking_line& line) {
    return line.held - at.before.shelf_of(line.sku, line.warehouse).queued_for(hold.id);
  });
  const selection part = request.part
                             ? select_units(hold, stocked_lines_of(at, hold, *request.part), {arrived, held})
                             : selection{held};
  if (!part.missing.empty()) return refused_as_too_many(at, part);
  for (std::size_t index = 0; index < hold.lines.size(); ++index) {
    const shelf& local = at.before.shelf_of(hold.lines[index].sku, hold.lines[index].warehouse);
    const units quantity = part.drawn[index];
    if (quantity > arrived[index] || (!local.was_counted_since(request.at) && local.on_hand < quantity))
      return refused_as(problem_code::not_on_hand);
  }
  return changing(
      [&at, &request, hold, part](draft& change) { ship_units(at, change, hold, request, part.drawn); });
}

/// If a count that came first is dated after the shipment, the times do not tell which saw the other.
bool was_found_by_count(const draft& change, const booking& hold, const booking_line& line) {
  return change.after.shelf_of(line.sku, line.warehouse).was_counted_since(hold.left_at) &&
         (!hold.left_after_count || change.chosen.taken.contains({line.sku, line.warehouse}));
}

void unship_units(draft& change, booking hold, const line_figures& drawn) {
  for (std::size_t index = 0; index < hold.lines.size(); ++index) {
    booking_line& line = hold.lines[index];
    const units quantity = drawn[index];
    const std::optional<instant> back_at = std::max(hold.left_at, change.closed_before);
    if (was_found_by_count(change, hold, line)) {
      change.move(line.sku, line.warehouse, account::free, account::paid, quantity, back_at).allow_for_loss();
    } else {
      change.move(line.sku, line.warehouse, account::outside, account::paid, quantity, back_at)
          .physical_moves.emplace_back(*back_at, quantity);
    }
    line.shipped -= quantity;
    line.held += quantity;
    restore_charges(hold, line.sku, quantity);
  }
  if (hold.whole_shipment) hold.steps.insert(*std::exchange(hold.whole_shipment, std::nullopt));
  hold.state = hold_state::paid;
  hold.was_unshipped = true;
  change.store(std::move(hold));
}

void return_units(draft& change, booking hold, const return_goods& request, const line_figures& drawn) {
  for (std::size_t index = 0; index < hold.lines.size(); ++index) {
    booking_line& line = hold.lines[index];
    line.returned += drawn[index];
    if (request.restock && drawn[index] > 0)
      change.move_goods(line.sku, request.warehouse.value_or(line.warehouse), drawn[index], request.at);
  }
  change.store(std::move(hold));
}

}  // namespace

ruling rule_on_step(const situation& at, const booking& hold, const ship& request) {
  const step_terms terms{.step = "ship", .at = request.at};
  const auto rule = [&](const booking& noted) { return rule_on_shipment(at, noted, request); };
  if (request.part) return once_for_id(hold, request.part, terms, rule);
  if (hold.was_unshipped) {
    return request.parcel ? once_for_id(hold, step_lines{*request.parcel}, terms, rule)
                          : refused_as(problem_code::invalid);
  }
  booking noted = hold;
  if (request.parcel) noted.whole_shipment = {*request.parcel, terms};
  return rule(noted);
}

ruling rule_on_step(const situation& at, const booking& hold, const unship& request) {
  return once_for_id(hold, request.part, {.step = "unship"}, [&](const booking& noted) {
    if (!hold.has_any(&booking_line::shipped)) {
      ruling verdict = refused_in_state_of(hold);
      verdict.refuse(problem_code::wrong_state);
      return verdict;
    }
    const line_figures out = figures_of(hold, unreturned_units);
    const selection part = request.part.lines.empty()
                               ? selection{out}
                               : select_units(hold, stocked_lines_of(at, hold, request.part), {out});
    if (!part.missing.empty() || std::ranges::max(out) == 0) return refused_as_too_many(at, part);
    return changing([noted, part](draft& change) { unship_units(change, noted, part.drawn); });
  });
}

ruling rule_on_step(const situation& at, const booking& hold, const return_goods& request) {
  const step_terms terms{
      .step = "return", .at = request.at, .restock = request.restock, .warehouse = request.warehouse};
  return once_for_id(hold, request.part, terms, [&](const booking& noted) {
    const selection part =
        select_units(hold, stocked_lines_of(at, hold, request.part), {figures_of(hold, unreturned_units)});
    ruling verdict = changing(
        [&request, noted, part](draft& change) { return_units(change, noted, request, part.drawn); });
    if (!part.missing.empty()) verdict = refused_as_too_many(at, part);
    if (!hold.has_been_paid()) verdict = refused_as_unpaid(hold);
    if (request.warehouse && at.before.is_unknown(*request.warehouse))
      verdict.refuse(problem_code::unknown_warehouse);
    if (is_too_far_ahead(request.at, at.now)) verdict.refuse(problem_code::invalid);
    return verdict;
  });
}

}  // namespace holdfast::testing::model
