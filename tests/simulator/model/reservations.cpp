#include "simulator/model/grants.hpp"
#include "simulator/model/kits.hpp"
#include "simulator/model/queues.hpp"
#include "simulator/model/rules.hpp"
#include "simulator/promise.hpp"

namespace holdfast::testing::model {
namespace {

constexpr millis cart_ttl_default = std::chrono::minutes{30};
constexpr millis order_ttl_default = std::chrono::minutes{15};

ruling rule_on_new(const situation& at, const reserve& request, const reserve_terms& terms) {
  const stocked_lines wanted = unpack_kits(at.before, terms.lines);
  const booking fresh{.id = request.id,
                      .seniors = at.before.reservations.size(),
                      .state = terms.state,
                      .channel = terms.channel,
                      .customer = terms.customer,
                      .options = terms.options,
                      .kits = wanted.kits,
                      .leading_sku = leading_sku_of(at.before, request.lines),
                      .terms = terms};
  const grant_kind kind = terms.already_sold ? grant_kind::already_sold : grant_kind::ordinary;
  ruling verdict = rule_on_grant(at, fresh, wanted.lines, kind, [&at, fresh, wanted, kind](draft& change) {
    booking hold = fresh;
    if (hold.has_deadline()) set_deadline(at, change, hold, ttl_in(hold.state, hold.terms->ttl));
    grant_whole(at, change, std::move(hold), wanted.lines, kind);
  });
  if (terms.wait) verdict = with_wait_list(at, fresh, std::move(verdict));
  if (at.before.has_unknown(terms.lines) || at.before.has_unknown(terms.options.warehouses))
    verdict.refuse(problem_code::unknown_warehouse);
  return verdict;
}

}  // namespace

ruling refused_in_state_of(const booking& hold) {
  switch (hold.state) {
    case hold_state::expired: return refused_as(problem_code::expired);
    case hold_state::cancelled: return refused_as(problem_code::cancelled);
    case hold_state::refund_due: return refused_as(problem_code::refund_due);
    case hold_state::waiting: return refused_as(problem_code::waiting);
    default: return refused_as(problem_code::wrong_state);
  }
}

ruling as_a_repeat(const booking& hold) {
  return hold.has_ended_unsold() || hold.state == hold_state::waiting ? refused_in_state_of(hold)
                                                                      : no_change();
}

millis ttl_in(hold_state state, const std::optional<millis>& asked) {
  return asked.value_or(state == hold_state::cart ? cart_ttl_default : order_ttl_default);
}

void set_deadline(const situation& at, const draft& change, booking& hold, millis ttl) {
  promise(change.chosen.deadline && at.under_way.contains(*change.chosen.deadline - ttl),
          "wrong deadline: {} was not given {} ms from the time of its request", hold.id, ttl.count());
  hold.expires_at = change.chosen.deadline;
}

booking advanced(draft& change, booking hold, hold_state state) {
  const account source = hold.held_in();
  hold.state = state;
  hold.expires_at.reset();
  for (const booking_line& line : hold.lines)
    change.move(line.sku, line.warehouse, source, hold.held_in(), line.held);
  return hold;
}

ruling rule_on_reserve(const situation& at, const reserve& request) {
  const reserve_terms terms{.lines = summed(request.lines),
                            .state = request.state,
                            .channel = at.scope ? at.scope : request.channel,
                            .customer = request.customer,
                            .ttl = request.ttl,
                            .already_sold = request.already_sold,
                            .options = {request.warehouses, request.one_warehouse, request.preorder},
                            .wait = request.wait};
  const booking* earlier = at.before.find(request.id);
  if (earlier == nullptr) return rule_on_new(at, request, terms);
  const bool is_another = earlier->terms ? earlier->terms != terms : earlier->revision > 0;
  return is_another ? refused_as(problem_code::id_reused) : as_a_repeat(*earlier);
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
  if (hold.is_empty_cart()) return refused_as(problem_code::wrong_state);
  ruling repeat = as_a_repeat(hold);
  const bool is_another_cart = request.revision && request.revision != hold.revision;
  if (is_another_cart && repeat.may_change_nothing) return refused_as(problem_code::wrong_state);
  if (hold.state != hold_state::cart) return repeat;
  if (lacks_goods(at.before, hold)) return refused_as(problem_code::sold_out);
  return changing([&](draft& change) {
    booking ordered = advanced(change, hold, hold_state::ordered);
    set_deadline(at, change, ordered, ttl_in(ordered.state, request.ttl));
    change.store(std::move(ordered));
  });
}

ruling rule_on_step(const situation& at, const booking& hold, const pay& /*request*/) {
  if (hold.is_empty_cart()) return refused_as(problem_code::wrong_state);
  if (hold.state == hold_state::expired) return rule_on_late_payment(at, hold);
  if (!hold.is_unpaid()) return as_a_repeat(hold);
  return changing([&](draft& change) { change.store(advanced(change, hold, hold_state::paid)); });
}

ruling rule_on_step(const situation& at, const booking& hold, const extend& request) {
  if (!hold.is_unpaid()) return refused_in_state_of(hold);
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
