#include "holdfast/domain/reservation.hpp"

#include <algorithm>
#include <array>

namespace holdfast {
namespace {

constexpr std::array<std::string_view, 7> state_names{"cart",    "ordered",   "paid",      "shipped",
                                                      "expired", "cancelled", "refund_due"};

}  // namespace

std::string_view to_text(hold_state state) {
  return state_names.at(static_cast<std::size_t>(state));
}

std::optional<hold_state> parse_state(std::string_view text) {
  const auto* found = std::ranges::find(state_names, text);
  if (found == state_names.end()) return std::nullopt;
  return static_cast<hold_state>(found - state_names.begin());
}

account account_of(hold_state state) {
  switch (state) {
    case hold_state::cart: return account::cart;
    case hold_state::ordered: return account::ordered;
    case hold_state::paid: return account::paid;
    case hold_state::shipped: return account::outside;
    default: return account::free;
  }
}

}  // namespace holdfast
