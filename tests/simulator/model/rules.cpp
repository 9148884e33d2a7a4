#include "simulator/model/rules.hpp"

#include "simulator/model/definitions.hpp"

namespace holdfast::testing::model {
namespace {

/// An id that was cancelled before its use, by a key for every channel, belongs to nobody.
bool is_out_of_scope(const situation& at, const booking& hold) {
  return at.scope && hold.channel != at.scope && (hold.terms || hold.revision > 0 || hold.channel);
}

/// A visitor of commands. One that it does not know does not compile.
struct dispatch {
  const situation& at;

  ruling operator()(const reserve& request) const {
    if (at.scope && request.channel && request.channel != at.scope)
      return refused_as(problem_code::forbidden);
    return unless_barred(request.id, [&] { return rule_on_reserve(at, request); });
  }

  ruling operator()(const put_cart& request) const {
    if (at.scope && request.channel && request.channel != at.scope)
      return refused_as(problem_code::forbidden);
    return unless_barred(request.id, [&] { return rule_on_cart(at, request); });
  }

  template <class Step>
  requires requires(const situation& when, const booking& hold, const Step& request) {
    rule_on_step(when, hold, request);
  }
  ruling operator()(const Step& request) const {
    if (const booking* hold = at.before.find(request.id))
      return unless_barred(request.id, [&] { return rule_on_step(at, *hold, request); });
    if constexpr (std::is_same_v<Step, cancel>) {
      if (!request.part) return rule_on_early_cancel(at, request.id);
    }
    return refused_as(problem_code::unknown_reservation);
  }

  ruling operator()(const stock_call& call) const { return rule_on_stock_call(at, call); }

  ruling operator()(const definition_call& call) const { return rule_on_definition(at, call); }
  ruling operator()(const read_warehouse& query) const {
    return if_found(at.before.warehouses.contains(query.name));
  }
  ruling operator()(const read_kit& query) const { return if_found(at.before.kits.contains(query.name)); }
  ruling operator()(const read_sale& query) const { return if_found(at.before.sales.contains(query.name)); }

  ruling operator()(const read_stock& query) const {
    return in_known(warehouses_in(query), of_known(query.sku));
  }
  ruling operator()(const list_stock& query) const { return in_known(warehouses_in(query), no_change()); }
  ruling operator()(const read_availability& query) const { return in_known(query.warehouses, no_change()); }
  ruling operator()(const list_availability_changes& query) const {
    return in_known(query.warehouses, no_change());
  }
  ruling operator()(const list_reservations& query) const {
    return query.warehouse ? in_known({*query.warehouse}, no_change()) : no_change();
  }

  ruling operator()(const list_reservation_events& query) const {
    const booking* hold = at.before.find(query.id);
    if (hold == nullptr) return refused_as(problem_code::unknown_reservation);
    return is_out_of_scope(at, *hold) ? refused_as(problem_code::forbidden) : no_change();
  }

  ruling operator()(const list_deliveries& query) const { return of_known(query.sku.value()); }
  ruling operator()(const read_policies& query) const { return of_known(query.sku); }
  ruling operator()(const read_history& query) const { return across_channels(of_known(query.sku)); }
  ruling operator()(const list_movements& /*query*/) const { return across_channels(no_change()); }
  ruling operator()(const list_shortfalls& /*query*/) const { return across_channels(no_change()); }
  ruling operator()(const reconcile& /*request*/) const { return across_channels(no_change()); }

  /// The model does not follow the reconciler's passes.
  ruling operator()(const read_reconciliation& /*query*/) const {
    return across_channels(unless_refused_as(problem_code::not_found));
  }

  // The judge knows how far the books are closed. A clock may be wrong, and a failover may undo a step.
  ruling operator()(const close_books& /*request*/) const { return unless_refused_as(problem_code::invalid); }
  ruling operator()(const read_slice& /*query*/) const {
    return unless_refused_as(problem_code::cursor_lost);
  }
  ruling operator()(const remove_slice& /*request*/) const {
    return unless_refused_as(problem_code::wrong_state);
  }

  /// Only a dry run comes here. The counts of any other batch are ruled on one by one.
  ruling operator()(const count_batch& /*batch*/) const { return no_change(); }

  using never_refused =
      std::variant<list_warehouses, list_kits, list_sales, list_holders, list_events, list_subscribers,
                   read_status, read_activity, read_metrics, read_archive, list_balances>;
  ruling operator()(const never_refused& /*query*/) const { return no_change(); }

  /// Nothing is allowed on a hold that was overdue before the request was sent, until it has expired.
  [[nodiscard]] ruling unless_barred(const reservation_id& id, const auto& rule) const {
    const booking* hold = at.before.find(id);
    if (hold != nullptr && is_out_of_scope(at, *hold)) return refused_as(problem_code::forbidden);
    return hold != nullptr && hold->is_due_by(at.under_way.earliest) ? ruling{} : rule();
  }

  [[nodiscard]] ruling of_known(const sku_name& sku) const {
    if (at.before.kits.contains(sku)) return refused_as(problem_code::invalid);
    return at.before.products.contains(sku) ? no_change() : refused_as(problem_code::unknown_sku);
  }

  [[nodiscard]] ruling in_known(const std::vector<warehouse_name>& warehouses, ruling verdict) const {
    if (at.before.has_unknown(warehouses)) verdict.refuse(problem_code::unknown_warehouse);
    return verdict;
  }

  [[nodiscard]] static ruling unless_refused_as(problem_code code) {
    return {.refusals = {code}, .may_change_nothing = true};
  }

  [[nodiscard]] static ruling if_found(bool is_found) {
    return is_found ? no_change() : refused_as(problem_code::not_found);
  }

  [[nodiscard]] ruling across_channels(ruling otherwise) const {
    return at.scope ? refused_as(problem_code::forbidden) : std::move(otherwise);
  }
};

}  // namespace

ruling rule_on(const situation& at, const command& request) {
  return std::visit(dispatch{at}, request);
}

}  // namespace holdfast::testing::model
