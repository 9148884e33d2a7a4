#include "holdfast/domain/events.hpp"

#include <map>

#include "holdfast/domain/overloaded.hpp"

namespace holdfast {
namespace {

/// In the order of `hold_state`.
constexpr enum_names<hold_state, 7> types_of_states{
    {"holdfast.reservation.cart", "holdfast.reservation.ordered", "holdfast.reservation.paid",
     "holdfast.reservation.shipped", "holdfast.reservation.expired", "holdfast.reservation.cancelled",
     "holdfast.reservation.refund_due"}};

constexpr std::string_view partly_cancelled = "holdfast.reservation.partly_cancelled";
constexpr std::string_view partly_shipped = "holdfast.reservation.partly_shipped";

const std::map<motive, std::string_view>& types_of_motives() {
  static const std::map<motive, std::string_view> types{
      {motive::extend, "holdfast.reservation.extended"},
      {motive::edit, "holdfast.reservation.edited"},
      {motive::restock, "holdfast.reservation.returned"},
      {motive::scrap, "holdfast.reservation.returned"},
      {motive::adjust, "holdfast.stock.adjusted"},
      {motive::count, "holdfast.stock.counted"},
      {motive::transfer, "holdfast.stock.transferred"},
      {motive::policy, "holdfast.stock.policy_set"},
      {motive::quota_move, "holdfast.stock.quota_moved"},
      {motive::sold_out, "holdfast.stock.sold_out"},
      {motive::back_in_stock, "holdfast.stock.back_in_stock"},
      {motive::shortfall, "holdfast.stock.shortfall"},
      {motive::shortfall_cleared, "holdfast.stock.shortfall_cleared"}};
  return types;
}

}  // namespace

std::string_view type_of(const event& change) {
  if (const auto fixed = types_of_motives().find(change.why); fixed != types_of_motives().end())
    return fixed->second;
  const hold_state state = std::get<reservation>(change.subject).state;
  if (state <= hold_state::paid) {
    if (change.why == motive::cancel || change.why == motive::write_off) return partly_cancelled;
    if (change.why == motive::ship || change.why == motive::counted_ship) return partly_shipped;
  }
  return types_of_states.text_of(state);
}

const std::string& subject_of(const event& change) {
  return *std::visit(overloaded{[](const reservation& hold) { return &hold.id.text(); },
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
    for (const auto& [why, type] : types_of_motives()) {
      if (type != types.back()) types.push_back(type);
    }
    return types;
  }();
  return all;
}

}  // namespace holdfast
