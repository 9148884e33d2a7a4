#include "holdfast/domain/reservations/carts.hpp"

#include "holdfast/domain/journal/digest.hpp"
#include "holdfast/domain/reservations/partial_steps.hpp"

namespace holdfast {
namespace {

change::take become_cart(reservation draft, const put_cart& request, cause why, const circumstances& at) {
  draft.state = hold_state::cart;
  draft.expires_at = at.now + request.ttl.value_or(at.defaults.cart_ttl);
  if (request.customer) draft.customer = request.customer;
  reservation_details& details = draft.details.change();
  details.revision = request.revision;
  details.revision_fingerprint = fingerprint_of(request);
  if (request.warehouses) details.source.warehouses = share_value(*request.warehouses);
  details.source.one_warehouse = request.one_warehouse.value_or(details.source.one_warehouse);
  details.source.preorder = request.preorder.value_or(details.source.preorder);
  return {.draft = std::move(draft), .why = why, .has_new_warehouses = request.warehouses.has_value()};
}

}  // namespace

change::any rule_for_cart(const put_cart& request, const reservation* hold, const circumstances& at) {
  if (hold == nullptr) {
    const reservation made{
        .id = request.id, .channel = request.channel, .fingerprint = fingerprint_of(request)};
    return take_afresh(become_cart(made, request, cause::reserve, at), {request.lines, nullptr, at.kits});
  }
  const reservation_details& details = *hold->details;
  if (details.revision == request.revision && details.revision_fingerprint != fingerprint_of(request)) {
    return refuse(problem_code::id_reused, "revision {} of '{}' was used for a different request",
                  request.revision, hold->id);
  }
  if (details.revision >= request.revision || hold->state == hold_state::cancelled ||
      hold->state == hold_state::refund_due)
    return as_it_stands(*hold);
  const bool has_expired = hold->state == hold_state::expired;
  const hold_state stood_as = has_expired ? hold->lapsed_from.value_or(hold_state::ordered) : hold->state;
  if (stood_as != hold_state::cart && (stood_as != hold_state::ordered || !request.reopen)) {
    return refuse(
        problem_code::wrong_state, "the reservation '{}' {} in the state {}; {}", hold->id,
        has_expired ? "expired" : "is", to_text(stood_as),
        stood_as == hold_state::ordered ? "making it a cart again needs reopen" : "it cannot become a cart");
  }
  if (request.channel && request.channel != hold->channel) {
    return refuse(problem_code::invalid, "channel cannot change; the cart '{}' was made on another",
                  hold->id);
  }
  change::take take = become_cart(heading_of(*hold), request,
                                  hold->state == hold_state::cart ? cause::edit : cause::reopen, at);
  if (!has_expired) return plan_edit(*hold, std::move(take), {request.lines, hold, at.kits}, std::nullopt);
  take.draft.steps = hold->steps;
  return take_afresh(std::move(take), {request.lines, nullptr, at.kits});
}

}  // namespace holdfast
