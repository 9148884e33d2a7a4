#include "holdfast/domain/journal/events.hpp"

#include <map>

#include "holdfast/base/overloaded.hpp"

namespace holdfast {
namespace {

/// In the order of `hold_state`.
constexpr enum_names<hold_state, 8> types_of_states{
    {"holdfast.reservation.cart", "holdfast.reservation.ordered", "holdfast.reservation.paid",
     "holdfast.reservation.shipped", "holdfast.reservation.expired", "holdfast.reservation.cancelled",
     "holdfast.reservation.refund_due", "holdfast.reservation.waiting"}};

/// In the order of `definition`: set, then deleted.
constexpr std::array<std::string_view, 6> types_of_definitions{
    "holdfast.warehouse.set", "holdfast.warehouse.deleted", "holdfast.kit.set",
    "holdfast.kit.deleted",   "holdfast.sale.set",          "holdfast.sale.deleted"};

constexpr std::string_view partly_cancelled = "holdfast.reservation.partly_cancelled";
constexpr std::string_view partly_shipped = "holdfast.reservation.partly_shipped";

const std::map<cause, std::string_view>& types_of_causes() {
  static const std::map<cause, std::string_view> types{
      {cause::extend, "holdfast.reservation.extended"},
      {cause::edit, "holdfast.reservation.edited"},
      {cause::restock, "holdfast.reservation.returned"},
      {cause::scrap, "holdfast.reservation.returned"},
      {cause::adjust, "holdfast.stock.adjusted"},
      {cause::count, "holdfast.stock.counted"},
      {cause::transfer, "holdfast.stock.transferred"},
      {cause::policy, "holdfast.stock.policy_set"},
      {cause::quota_move, "holdfast.stock.quota_moved"},
      {cause::sold_out, "holdfast.stock.sold_out"},
      {cause::back_in_stock, "holdfast.stock.back_in_stock"},
      {cause::shortfall, "holdfast.stock.shortfall"},
      {cause::shortfall_cleared, "holdfast.stock.shortfall_cleared"},
      {cause::low, "holdfast.stock.low"},
      {cause::low_cleared, "holdfast.stock.low_cleared"},
      {cause::delivery, "holdfast.stock.delivery_set"},
      {cause::arrive, "holdfast.reservation.arrived"},
      {cause::unship, "holdfast.reservation.unshipped"},
      {cause::counted_unship, "holdfast.reservation.unshipped"}};
  return types;
}

}  // namespace

std::string_view type_of(const event& change) {
  if (const auto fixed = types_of_causes().find(change.why); fixed != types_of_causes().end())
    return fixed->second;
  if (const auto* made = std::get_if<definition_change>(&change.subject))
    return types_of_definitions.at(2 * made->subject.index() + (made->is_deletion ? 1 : 0));
  const hold_state state = std::get<reservation>(change.subject).state;
  if (state <= hold_state::paid) {
    if (change.why == cause::cancel || change.why == cause::write_off) return partly_cancelled;
    if (change.why == cause::ship || change.why == cause::counted_ship) return partly_shipped;
  }
  return types_of_states.text_of(state);
}

const std::string& subject_of(const event& change) {
  return *std::visit(overloaded{[](const reservation& hold) { return &hold.id.text(); },
                                [](const definition_change& made) { return &made.name(); },
                                [](const auto& other) { return &other.sku.text(); }},
                     change.subject);
}

bool is_type_match(std::string_view pattern, std::string_view type) {
  return pattern.ends_with('*') ? type.starts_with(pattern.substr(0, pattern.size() - 1)) : pattern == type;
}

const std::vector<std::string_view>& event_types() {
  static const std::vector<std::string_view> all = [] {
    std::vector<std::string_view> types{partly_cancelled, partly_shipped};
    types.insert(types.begin(), types_of_states.texts.begin(), types_of_states.texts.end());
    for (const auto& [why, type] : types_of_causes()) {
      if (type != types.back()) types.push_back(type);
    }
    types.insert(types.end(), types_of_definitions.begin(), types_of_definitions.end());
    return types;
  }();
  return all;
}

}  // namespace holdfast
