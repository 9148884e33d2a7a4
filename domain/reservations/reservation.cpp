#include "holdfast/domain/reservations/reservation.hpp"

#include "holdfast/base/enum_names.hpp"

namespace holdfast {
namespace {

constexpr enum_names<hold_state, 8> state_names{
    {"cart", "ordered", "paid", "shipped", "expired", "cancelled", "refund_due", "waiting"}};

}  // namespace

std::string_view to_text(hold_state state) {
  return state_names.text_of(state);
}

std::optional<hold_state> parse_state(std::string_view text) {
  return state_names.parse(text);
}

units reservation::held_of(const sku_name& sku) const {
  units sum = 0;
  for (const reservation_line& line : lines) sum += line.sku == sku ? line.held : 0;
  return sum;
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
