#include "simulator/model/grants.hpp"
#include "simulator/model/kits.hpp"
#include "simulator/model/rules.hpp"
#include "simulator/model/sales.hpp"
#include "simulator/model/steps.hpp"

namespace holdfast::testing::model {
namespace {

/// The held units of one line that are not there, in the order in which it gives them up.
struct absent_units {
  /// From the shelf.
  units missing = 0;
  units preordered = 0;
};

absent_units absent_of(const shop& state, const booking& hold, const booking_line& line) {
  const shelf& local = state.shelf_of(line.sku, line.warehouse);
  const units preordered = local.queued_for(hold.id);
  return {std::min(local.missing(), line.held - preordered), preordered};
}

/// A cancel takes the missing units first, then the pre-ordered ones that no delivery may cover, then the
/// other pre-ordered ones, then any.
std::vector<line_figures> limits_for_cancel(const shop& state, const booking& hold) {
  std::vector<line_figures> limits(4);
  for (const booking_line& line : hold.lines) {
    const shelf& local = state.shelf_of(line.sku, line.warehouse);
    const auto [missing, preordered] = absent_of(state, hold, line);
    limits[0].push_back(missing);
    limits[1].push_back(missing + std::min(preordered, local.queued() - local.backordered()));
    limits[2].push_back(missing + preordered);
    limits[3].push_back(line.held);
  }
  return limits;
}

/// An edit keeps what a cancel would take last.
std::vector<line_figures> limits_for_edit(const shop& state, const booking& hold) {
  std::vector<line_figures> limits = limits_for_cancel(state, hold);
  std::swap(limits[0], limits[2]);
  for (std::size_t rank = 0; rank < 3; ++rank)
    std::ranges::transform(limits[3], limits[rank], limits[rank].begin(), std::minus{});
  return limits;
}

/// Takes out of the queue those of `quantity` units that are pre-ordered, and returns how many others there
/// are.
units give_up_preordered(draft& change, const booking& hold, const booking_line& line, units quantity,
                         const std::optional<instant>& happened_at = {}) {
  const absent_units absent = absent_of(change.after, hold, line);
  const units preordered = std::clamp<units>(quantity - absent.missing, 0, absent.preordered);
  change.move(line.sku, line.warehouse, hold.held_in(), account::free, preordered, happened_at)
      .leave_queue(hold.id, preordered);
  change.note_if(preordered > 0, path::preorder_given_up);
  change.note_if(absent.missing > 0 && quantity > 0 && quantity < hold.held_of(line.sku),
                 path::missing_given_up);
  return quantity - preordered;
}

void write_off(draft& change, const booking& hold, const booking_line& line, units quantity,
               const std::optional<instant>& lost_at) {
  const shelf& local = change.after.shelf_of(line.sku, line.warehouse);
  // In a shortfall there may be fewer on hand than are written off.
  const units lost = local.was_counted_since(lost_at) ? 0 : std::min(quantity, local.on_hand);
  change.move(line.sku, line.warehouse, hold.held_in(), account::outside, lost, lost_at)
      .physical_moves.emplace_back(lost_at.value_or(change.now), -lost);
  change.free_units(hold, line, quantity - lost, lost_at);
}

void cancel_units(draft& change, booking hold, const cancel& request, const line_figures& drawn) {
  if (hold.state == hold_state::waiting) leave_wait_list(change, hold);
  for (std::size_t index = 0; index < hold.lines.size(); ++index) {
    booking_line& line = hold.lines[index];
    const units rest = give_up_preordered(change, hold, line, drawn[index], request.at);
    request.restock ? change.free_units(hold, line, rest) : write_off(change, hold, line, rest, request.at);
    drop_held(line, drawn[index]);
    charge_allowances(change.after, hold, line.sku, -drawn[index]);
  }
  hold.was_emptied = request.part && hold.state == hold_state::paid && !hold.has_any(&booking_line::held);
  store_or_end(change, std::move(hold));
}

ruling rule_on_cancel(const situation& at, const booking& hold, const cancel& request) {
  if ((hold.has_been_paid() && !request.refund) || (hold.state == hold_state::expired && request.part))
    return refused_in_state_of(hold);
  if (hold.state == hold_state::shipped && !request.part) return no_change();
  if (hold.state == hold_state::waiting && request.part)
    return refused_as(problem_code::waiting, problem_code::too_many);
  const selection part = request.part ? select_units(hold, stocked_lines_of(at, hold, *request.part),
                                                     limits_for_cancel(at.before, hold))
                                      : selection{figures_of(hold, &booking_line::held)};
  if (!part.missing.empty()) return refused_as_too_many(at, part);
  return changing([&request, hold, part](draft& change) { cancel_units(change, hold, request, part.drawn); });
}

void keep_only(draft& change, booking& hold, const selection& kept) {
  for (std::size_t index = 0; index < hold.lines.size(); ++index) {
    booking_line& line = hold.lines[index];
    change.free_units(hold, line, give_up_preordered(change, hold, line, line.held - kept.drawn[index]));
    line.held = kept.drawn[index];
    line.named = kept.named[index];
    line.quantity = line.held + line.shipped;
  }
  std::erase_if(hold.lines, [](const booking_line& line) { return line.quantity == 0; });
}

}  // namespace

ruling rule_on_step(const situation& at, const booking& hold, const cancel& request) {
  if (hold.state == hold_state::cancelled || hold.state == hold_state::refund_due) return no_change();
  const step_terms terms{
      .step = "cancel", .at = request.at, .refund = request.refund, .restock = request.restock};
  return once_for_id(hold, request.part, terms,
                     [&](const booking& noted) { return rule_on_cancel(at, noted, request); });
}

ruling rule_on_step(const situation& at, const booking& hold, const edit& request) {
  return once_for_id(hold, request.wanted, {.step = "edit", .reopen = request.reopen}, [&](booking noted) {
    const bool reopens = request.reopen && (hold.state == hold_state::shipped ||
                                            (hold.state == hold_state::cancelled && hold.was_emptied));
    if (reopens) noted.state = hold_state::paid;
    if (!noted.is_unpaid() && noted.state != hold_state::paid) return refused_in_state_of(hold);
    const line_sums asked = summed(request.wanted.lines);
    ruling verdict = rule_on_exchange(at, noted, asked, hold.customer, [reopens](draft& change, booking&) {
      change.note_if(reopens, path::reopened);
    });
    if (at.before.has_unknown(asked)) verdict.refuse(problem_code::unknown_warehouse);
    return verdict;
  });
}

ruling rule_on_exchange(const situation& at, const booking& hold, const line_sums& asked,
                        const std::optional<customer_id>& customer,
                        std::function<void(draft&, booking&)> finish) {
  const stocked_lines wanted = unpack_kits(at.before, asked, hold.kits);
  const selection kept = select_units(hold, wanted.lines, limits_for_edit(at.before, hold));
  sku_sums given_up;
  sku_sums recharged;
  for (std::size_t index = 0; index < hold.lines.size(); ++index) {
    const booking_line& line = hold.lines[index];
    given_up[line.sku] += line.held - kept.drawn[index];
    if (customer != hold.customer) recharged[line.sku] += line.held;
  }
  booking next = hold;
  next.kits = wanted.kits;
  if (customer != hold.customer) {
    next.customer = customer;
    next.charges.clear();
    next.has_changed_customer = true;
  }

  const auto exchange = [=, &at, finish = std::move(finish)](draft& change) {
    booking former = hold;
    booking made = next;
    sku_sums growth = by_sku(kept.missing);
    for (const auto& [sku, quantity] : given_up) growth[sku] -= quantity;
    for (const auto& [sku, quantity] : recharged) {
      charge_allowances(change.after, former, sku, -quantity);
      growth[sku] += quantity;
    }
    keep_only(change, made, kept);
    finish(change, made);
    grant(at, change, made, kept.missing, grant_kind::addition);
    for (const auto& [sku, quantity] : growth) charge_allowances(change.after, made, sku, quantity);
    change.note_if(wanted.has_outdated_kit, path::kit_remembered);
    change.note_if(!recharged.empty(), path::new_customer);
    change.store(std::move(made));
  };
  return rule_on_grant(at, next, kept.missing, grant_kind::addition, exchange, given_up, recharged);
}

void expire(draft& change, booking hold) {
  if (hold.state == hold_state::waiting) leave_wait_list(change, hold);
  for (booking_line& line : hold.lines) {
    if (line.named > 0) hold.lapsed[{line.sku, line.warehouse}] += line.named;
    if (line.held > line.named) hold.lapsed[{line.sku, std::nullopt}] += line.held - line.named;
    change.free_units(hold, line, give_up_preordered(change, hold, line, line.held));
    charge_allowances(change.after, hold, line.sku, -line.held);
    drop_held(line, line.held);
  }
  hold.lapsed_from = std::exchange(hold.state, hold_state::expired);
  change.store(std::move(hold));
}

}  // namespace holdfast::testing::model
