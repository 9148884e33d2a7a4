#include "simulator/model/grants.hpp"
#include "simulator/model/kits.hpp"
#include "simulator/model/rules.hpp"

namespace holdfast::testing::model {
namespace {

/// An option that is left out stays as it was.
booking revised(booking hold, std::int64_t revision, const cart_terms& terms) {
  hold.revision = revision;
  hold.revision_terms = terms;
  hold.options = {terms.warehouses.value_or(hold.options.warehouses),
                  terms.one_warehouse.value_or(hold.options.one_warehouse),
                  terms.preorder.value_or(hold.options.preorder)};
  return hold;
}

ruling rule_on_filling(const situation& at, booking cart, const cart_terms& terms) {
  const stocked_lines wanted = unpack_kits(at.before, terms.lines);
  cart.state = hold_state::cart;
  cart.has_changed_customer =
      cart.has_changed_customer || (terms.customer && terms.customer != cart.customer);
  if (terms.customer) cart.customer = terms.customer;
  cart.kits = wanted.kits;
  cart.lines.clear();
  cart.lapsed.clear();
  return rule_on_grant(at, cart, wanted.lines, grant_kind::ordinary, [&at, cart, wanted](draft& change) {
    booking hold = cart;
    set_deadline(at, change, hold, ttl_in(hold.state, hold.revision_terms->ttl));
    grant_whole(at, change, std::move(hold), wanted.lines, grant_kind::ordinary);
  });
}

ruling rule_on_revision(const situation& at, const booking& next, const cart_terms& terms) {
  const hold_state state = next.state == hold_state::expired ? *next.lapsed_from : next.state;
  if (next.state == hold_state::cancelled || next.state == hold_state::refund_due)
    return refused_in_state_of(next);
  if (state != hold_state::cart && (state != hold_state::ordered || !terms.reopen))
    return refused_as(problem_code::wrong_state);

  const auto start_again = [&at](draft& change, booking& hold) {
    if (hold.state != hold_state::cart) hold = advanced(change, hold, hold_state::cart);
    set_deadline(at, change, hold, ttl_in(hold.state, hold.revision_terms->ttl));
  };
  ruling verdict = next.state == hold_state::expired
                       ? rule_on_filling(at, next, terms)
                       : rule_on_exchange(at, next, terms.lines,
                                          terms.customer ? terms.customer : next.customer, start_again);
  if (at.before.has_unknown(terms.lines) || (terms.warehouses && at.before.has_unknown(*terms.warehouses)))
    verdict.refuse(problem_code::unknown_warehouse);
  return verdict;
}

}  // namespace

ruling rule_on_cart(const situation& at, const put_cart& request) {
  const cart_terms terms{.lines = summed(request.lines),
                         .channel = at.scope ? at.scope : request.channel,
                         .customer = request.customer,
                         .ttl = request.ttl,
                         .warehouses = request.warehouses,
                         .one_warehouse = request.one_warehouse,
                         .preorder = request.preorder,
                         .reopen = request.reopen};
  const booking unknown{.id = request.id,
                        .seniors = at.before.reservations.size(),
                        .state = hold_state::expired,
                        .channel = terms.channel,
                        .customer = terms.customer,
                        .lapsed_from = hold_state::cart};
  // A new cart is filled as one that has expired is.
  const booking& hold = at.before.find(request.id) != nullptr ? *at.before.find(request.id) : unknown;
  if (request.revision < hold.revision) return as_a_repeat(hold);
  if (request.revision == hold.revision)
    return terms == hold.revision_terms ? as_a_repeat(hold) : refused_as(problem_code::id_reused);

  booking next = revised(hold, request.revision, terms);
  next.leading_sku = leading_sku_of(at.before, request.lines);
  ruling verdict = rule_on_revision(at, next, terms);
  if (terms.channel && terms.channel != hold.channel) verdict.refuse(problem_code::invalid);
  return verdict;
}

}  // namespace holdfast::testing::model
