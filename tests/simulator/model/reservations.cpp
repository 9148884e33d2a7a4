#include "simulator/model/grants.hpp"
#include "simulator/model/rules.hpp"
#include "simulator/promise.hpp"

namespace holdfast::testing::model {
namespace {

constexpr millis cart_ttl_default = std::chrono::minutes{30};
constexpr millis order_ttl_default = std::chrono::minutes{15};

void set_deadline(const situation& at, const draft& change, booking& hold,
                  const std::optional<millis>& asked) {
  const millis ttl = asked.value_or(hold.state == hold_state::cart ? cart_ttl_default : order_ttl_default);
  promise(change.chosen.deadline && at.under_way.contains(*change.chosen.deadline - ttl),
          "wrong deadline: {} was not given {} ms from the time of its request", hold.id, ttl.count());
  hold.expires_at = change.chosen.deadline;
}

/// The units stay held, in the account of the new state.
booking advanced(draft& change, booking hold, hold_state state) {
  const account source = hold.held_in();
  hold.state = state;
  hold.expires_at.reset();
  for (const booking_line& line : hold.lines)
    change.move(line.sku, line.warehouse, source, hold.held_in(), line.held);
  return hold;
}

ruling as_a_repeat(const booking& hold) {
  return hold.has_ended_unsold() ? refused_in_state_of(hold) : no_change();
}

}  // namespace

ruling refused_in_state_of(const booking& hold) {
  switch (hold.state) {
    case hold_state::expired: return refused_as(problem_code::expired);
    case hold_state::cancelled: return refused_as(problem_code::cancelled);
    case hold_state::refund_due: return refused_as(problem_code::refund_due);
    default: return refused_as(problem_code::wrong_state);
  }
}

ruling rule_on_reserve(const situation& at, const reserve& request) {
  const reserve_terms terms{summed(request.lines), request.state, at.scope ? at.scope : request.channel,
                            request.customer,      request.ttl,   request.already_sold};
  if (const booking* earlier = at.before.find(request.id)) {
    return earlier->terms && earlier->terms != terms ? refused_as(problem_code::id_reused)
                                                     : as_a_repeat(*earlier);
  }

  const booking fresh{.id = request.id,
                      .seniors = at.before.reservations.size(),
                      .state = terms.state,
                      .channel = terms.channel,
                      .customer = terms.customer,
                      .terms = terms};
  const grant_kind kind = terms.already_sold ? grant_kind::already_sold : grant_kind::ordinary;
  return rule_on_grant(at, fresh, terms.lines, kind, [&at, fresh, kind](draft& change) {
    booking hold = fresh;
    if (hold.has_deadline()) set_deadline(at, change, hold, fresh.terms->ttl);
    grant_whole(at, change, std::move(hold), fresh.terms->lines, kind);
  });
}

ruling rule_on_early_cancel(const situation& at, const reservation_id& id) {
  return changing([&](draft& change) {
    change.store({.id = id,
                  .seniors = at.before.reservations.size(),
                  .state = hold_state::cancelled,
                  .channel = at.scope});
  });
}

ruling rule_on_step(const situation& at, const booking& hold, const order& request) {
  if (hold.state != hold_state::cart) return as_a_repeat(hold);
  return changing([&](draft& change) {
    booking ordered = advanced(change, hold, hold_state::ordered);
    set_deadline(at, change, ordered, request.ttl);
    change.store(std::move(ordered));
  });
}

ruling rule_on_step(const situation& at, const booking& hold, const pay& /*request*/) {
  if (hold.state == hold_state::expired) return rule_on_late_payment(at, hold);
  if (!hold.has_deadline()) return as_a_repeat(hold);
  return changing([&](draft& change) { change.store(advanced(change, hold, hold_state::paid)); });
}

ruling rule_on_step(const situation& at, const booking& hold, const extend& request) {
  if (!hold.has_deadline()) return refused_in_state_of(hold);
  return {.may_change_nothing = at.under_way.earliest + request.ttl <= hold.expires_at,
          .change = [&](draft& change) {
            booking extended = hold;
            set_deadline(at, change, extended, request.ttl);
            promise(extended.expires_at > hold.expires_at, "wrong deadline: that of {} did not move on",
                    hold.id);
            change.store(std::move(extended));
          }};
}

ruling rule_on_step(const situation& /*at*/, const booking& /*hold*/, const read_reservation& /*request*/) {
  return no_change();
}

}  // namespace holdfast::testing::model
