#include "holdfast/domain/reservations/steps.hpp"

#include <algorithm>

#include "holdfast/domain/journal/digest.hpp"
#include "holdfast/domain/reservations/partial_steps.hpp"

namespace holdfast {
namespace {

using enum hold_state;

bool is_empty_cart(const reservation& hold) {
  return hold.lines.empty() && (hold.state == cart || (hold.state == expired && hold.lapsed_from == cart));
}

change::any refuse_empty_cart(const reservation& hold) {
  return refuse(problem_code::wrong_state, "the cart '{}' is empty", hold.id);
}

change::any pay_late(const reservation& hold, instant now) {
  if (hold.lapsed_from == waiting) return change::step{cause::refund_due, refund_due, hold.expires_at};
  change::take take{.draft = heading_of(hold), .why = cause::late_pay, .decided_at = now};
  take.draft.state = paid;
  take.draft.expires_at.reset();
  take.draft.steps = hold.steps;
  std::vector<request_line> lapsed;
  for (const reservation_line& line : hold.lines) {
    if (line.lapsed > line.named) lapsed.push_back({line.sku, line.lapsed - line.named});
    if (line.lapsed > 0 && line.named > 0) lapsed.push_back({line.sku, line.named, line.warehouse});
  }
  request_lines(take, lapsed);
  return take;
}

/// Leaves a step with an id to `plan`, unless that id has been used.
change::any once_only(const reservation& hold, step_mark mark, const auto& plan) {
  const std::optional<step_mark> first_parcel =
      hold.details->was_unshipped ? hold.details->whole_shipment : std::nullopt;
  const auto earlier = std::ranges::find(hold.steps, mark.id, &step_mark::id);
  if (first_parcel == mark || (earlier != hold.steps.end() && *earlier == mark)) return unchanged();
  if (earlier != hold.steps.end() || (first_parcel && first_parcel->id == mark.id)) {
    return refuse(problem_code::id_reused, "the id '{}' was used for a different step of '{}'", mark.id,
                  hold.id);
  }
  if (hold.steps.size() < steps_per_reservation_max) return plan(std::move(mark));
  return refuse(problem_code::too_large,
                "the reservation '{}' has had {} steps with an id, which is the limit", hold.id,
                hold.steps.size());
}

change::any remove_lines(const reservation& hold, const std::vector<request_line>& lines, change::removal cut,
                         kit_beliefs& kits) {
  const stocked_lines wanted{lines, &hold, kits};
  if (wanted.refused()) return change::confirm{wanted.refused()};
  change::any action = remove_part(hold, wanted.lines(), std::move(cut));
  if (std::holds_alternative<change::confirm>(action)) assume_no_other_kits(wanted.lines(), hold, kits);
  return action;
}

}  // namespace

change::any rule_for(const order& request, const reservation& hold, const circumstances& at) {
  if (is_empty_cart(hold)) return refuse_empty_cart(hold);
  if (has_units(hold.state) && request.revision && request.revision != hold.details->revision) {
    return refuse(problem_code::wrong_state, "the reservation '{}' is at revision {}, not {}", hold.id,
                  hold.details->revision, *request.revision);
  }
  if (hold.state != cart) return as_it_stands(hold);
  return change::step{cause::order, ordered, at.now + request.ttl.value_or(at.defaults.order_ttl)};
}

change::any rule_for(const pay& /*request*/, const reservation& hold, const circumstances& at) {
  if (is_empty_cart(hold)) return refuse_empty_cart(hold);
  if (hold.state == cart || hold.state == ordered) return change::step{cause::pay, paid};
  return hold.state == expired ? pay_late(hold, at.now) : as_it_stands(hold);
}

change::any rule_for(const extend& request, const reservation& hold, const circumstances& at) {
  if (hold.state != cart && hold.state != ordered) return refuse_in_state(hold, "it has no deadline");
  const instant due = at.now + request.ttl;
  return due > hold.deadline() ? change::step{cause::extend, hold.state, due} : unchanged();
}

change::any rule_for(const ship& request, const reservation& hold, const circumstances& at) {
  const bool needs_id = request.part || hold.details->was_unshipped;
  const auto plan = [&](std::optional<step_mark> mark) -> change::any {
    if (hold.state != paid && hold.state != shipped) return refuse_in_state(hold, "only a paid one ships");
    change::removal cut = remove_all(hold, cause::ship);
    cut.at = request.at;
    cut.mark = std::move(mark);
    cut.is_mark_provisional = !needs_id;
    if (request.part) return remove_lines(hold, request.part->lines, std::move(cut), at.kits);
    return hold.state == shipped ? unchanged() : std::move(cut);
  };
  if (!needs_id) return plan(request.parcel ? std::optional{mark_of(request)} : std::nullopt);
  if (request.part || request.parcel) return once_only(hold, mark_of(request), plan);
  return refuse(problem_code::invalid,
                "id is required: a parcel of '{}' has been voided, and this may be a late repeat of it",
                hold.id);
}

change::any rule_for(const unship& request, const reservation& hold, const circumstances& at) {
  return once_only(hold, mark_of(request), [&](step_mark mark) -> change::any {
    if (std::ranges::none_of(hold.lines, &reservation_line::shipped))
      return refuse(problem_code::wrong_state, "nothing of the reservation '{}' has shipped", hold.id);
    change::removal cut{.why = cause::unship, .mark = std::move(mark)};
    if (!request.part.lines.empty()) return remove_lines(hold, request.part.lines, std::move(cut), at.kits);
    for (const reservation_line& line : hold.lines) cut.quantities.push_back(line.shipped - line.returned);
    if (std::ranges::max(cut.quantities) > 0) return cut;
    return refuse(problem_code::too_many, "all that the reservation '{}' has shipped has come back", hold.id);
  });
}

change::any rule_for(const cancel& request, const reservation& hold, const circumstances& at) {
  if (hold.state == cancelled || hold.state == refund_due) return unchanged();
  const auto plan = [&](std::optional<step_mark> mark) -> change::any {
    if ((hold.state == paid || hold.state == shipped) && !request.refund)
      return refuse_in_state(hold, "cancelling it needs refund");
    if (request.part && !has_units(hold.state)) return as_it_stands(hold);
    if (hold.state == expired) return change::step{cause::cancel, cancelled};
    change::removal cut =
        remove_all(hold, request.restock || hold.state == waiting ? cause::cancel : cause::write_off);
    cut.mark = std::move(mark);
    cut.at = request.at;
    if (request.part) return remove_lines(hold, request.part->lines, std::move(cut), at.kits);
    return hold.state == shipped ? unchanged() : std::move(cut);
  };
  return request.part ? once_only(hold, mark_of(request), plan) : plan({});
}

change::any rule_for(const return_goods& request, const reservation& hold, const circumstances& at) {
  return once_only(hold, mark_of(request), [&](step_mark mark) {
    if (hold.state != paid && hold.state != shipped)
      return refuse_in_state(hold, "nothing of it has shipped");
    return remove_lines(hold, request.part.lines,
                        {.why = request.restock ? cause::restock : cause::scrap,
                         .mark = std::move(mark),
                         .at = request.at,
                         .returned_to = request.warehouse},
                        at.kits);
  });
}

change::any rule_for(const edit& request, const reservation& hold, const circumstances& at) {
  return once_only(hold, mark_of(request), [&](step_mark mark) {
    const bool reopens = request.reopen && (hold.state == shipped || hold.lapsed_from == paid);
    if (hold.state > paid && !reopens) return refuse_in_state(hold, "it holds nothing to edit");
    change::take take{.draft = heading_of(hold), .why = cause::edit};
    if (reopens) take.draft.state = paid;
    return plan_edit(hold, std::move(take), {request.wanted.lines, &hold, at.kits}, std::move(mark));
  });
}

}  // namespace holdfast
