#include "holdfast/domain/reservations/lifecycle.hpp"

#include "holdfast/base/ensure.hpp"
#include "holdfast/domain/commands/channel_scope.hpp"
#include "holdfast/domain/journal/digest.hpp"
#include "holdfast/domain/reservations/carts.hpp"
#include "holdfast/domain/reservations/partial_steps.hpp"
#include "holdfast/domain/reservations/steps.hpp"

namespace holdfast {
namespace {

template <class Command>
concept reservation_step = requires(Command request, reservation hold, circumstances at) {
  rule_for(request, hold, at);
};

template <class Command>
concept keyless = std::same_as<decltype(std::declval<Command>().key()), no_key>;

change::any take_first(const reserve& request, const circumstances& at) {
  const stocked_lines wanted{request.lines, nullptr, at.kits};
  if (request.wait && !wanted.kits().empty()) {
    return refuse(problem_code::invalid, "wait_ms cannot go with a kit, such as '{}'",
                  wanted.kits().front().sku);
  }
  change::take take{.draft = {.id = request.id,
                              .state = request.state,
                              .channel = request.channel,
                              .customer = request.customer,
                              .fingerprint = fingerprint_of(request)},
                    .why = request.already_sold ? cause::already_sold : cause::reserve,
                    .has_new_warehouses = !request.warehouses.empty(),
                    .decided_at = at.now,
                    .wait = request.wait.value_or(millis{})};
  if (request.state != hold_state::paid) {
    take.draft.expires_at =
        at.now + request.ttl.value_or(request.state == hold_state::cart ? at.defaults.cart_ttl
                                                                        : at.defaults.order_ttl);
  }
  if (!request.warehouses.empty() || request.one_warehouse || request.preorder) {
    take.draft.details.change().source = {share_value(request.warehouses), request.one_warehouse,
                                          request.preorder};
  }
  return take_afresh(std::move(take), wanted);
}

/// The ledger gives a sale its serial, so that is no part of the request.
bool is_same_request(const definition_change& stored, definition_change wanted) {
  if (auto* rules = std::get_if<sale>(&wanted.subject)) rules->serial = std::get<sale>(stored.subject).serial;
  return stored.is_deletion == wanted.is_deletion && (wanted.is_deletion || stored.subject == wanted.subject);
}

/// A visitor of commands, one rule each.
struct rules {
  const record& subject;
  const circumstances& at;
  const reservation* hold = std::get_if<reservation>(&subject);

  change::any operator()(const reserve& request) const {
    if (hold == nullptr) return take_first(request, at);
    if (!hold->fingerprint || hold->fingerprint == fingerprint_of(request)) return as_it_stands(*hold);
    return refuse(problem_code::id_reused, "the id '{}' was used for a different reservation", request.id);
  }

  change::any operator()(const put_cart& request) const { return rule_for_cart(request, hold, at); }

  template <reservation_step Step>
  change::any operator()(const Step& request) const {
    if (hold != nullptr) return rule_for(request, *hold, at);
    if constexpr (std::is_same_v<Step, cancel>) {
      if (!request.part)
        return change::early_cancel{request.id, at.by != nullptr ? at.by->channel : std::nullopt};
    }
    return change::confirm{unknown_reservation(request.id)};
  }

  change::any operator()(const read_reservation& request) const {
    return hold != nullptr ? unchanged() : change::confirm{unknown_reservation(request.id)};
  }

  change::any operator()(const adjust& request) const { return once(request, request); }
  change::any operator()(const set_policy& request) const { return once(request, request); }
  change::any operator()(const set_delivery& request) const { return once(request, request); }
  change::any operator()(const transfer_stock& request) const { return once(request, request); }
  change::any operator()(const move_quota& request) const { return once(request, request); }
  change::any operator()(const count_stock& request) const {
    change::any action = once(request, change::count{request});
    if (auto* repeat = std::get_if<change::report>(&action)) repeat->count = request;
    return action;
  }

  change::any operator()(const put_warehouse& request) const { return define(request, request.rules, false); }
  change::any operator()(const put_kit& request) const { return define(request, request.rules, false); }
  change::any operator()(const put_sale& request) const { return define(request, request.rules, false); }
  change::any operator()(const delete_warehouse& request) const {
    return define(request, warehouse_definition{request.name}, true);
  }
  change::any operator()(const delete_kit& request) const { return define(request, kit{request.name}, true); }
  change::any operator()(const delete_sale& request) const {
    return define(request, sale{request.name}, true);
  }

  change::any operator()(const keyless auto& /*query*/) const {
    broken_invariant("a command without a key is not decided", __FILE__, __LINE__);
  }

private:
  template <class StockCall>
  [[nodiscard]] change::any once(const StockCall& request, change::any first_time) const {
    if (std::holds_alternative<std::monostate>(subject)) return first_time;
    const auto* earlier = std::get_if<StockCall>(&subject);
    if (earlier != nullptr && *earlier == request) return change::report{request.sku};
    return refuse(problem_code::id_reused, "the id '{}' was used for a different change to '{}'", request.id,
                  request.sku);
  }

  [[nodiscard]] change::any define(const auto& request, definition wanted, bool is_deletion) const {
    definition_change made{request.id.value_or(""), std::move(wanted), is_deletion};
    const auto* earlier = request.id ? std::get_if<definition_change>(&subject) : nullptr;
    if (earlier == nullptr) return change::define{std::move(made)};
    if (is_same_request(*earlier, made)) return change::define{*earlier, true};
    return refuse(problem_code::id_reused, "the id '{}' was used for a different change to '{}'", made.id,
                  made.name());
  }
};

}  // namespace

change::any decide(const command& request, const record& subject, const circumstances& at) {
  if (const auto* hold = std::get_if<reservation>(&subject)) {
    if (hold->is_overdue(at.now)) return remove_all(*hold, cause::expire);
    if (std::optional<problem> refused = check_reach(*hold, at.by))
      return change::confirm{std::move(refused)};
  }
  return std::visit(rules{subject, at}, request);
}

}  // namespace holdfast
