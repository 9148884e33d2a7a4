#include "simulator/model/booking.hpp"

#include <algorithm>
#include <tuple>

namespace holdfast::testing::model {

line_sums summed(const std::vector<request_line>& lines) {
  line_sums sums;
  for (const request_line& line : lines) sums[{line.sku, line.warehouse}] += line.quantity;
  return sums;
}

sku_sums summed(const std::vector<component>& components) {
  sku_sums sums;
  for (const component& each : components) sums[each.sku] += each.quantity;
  return sums;
}

sku_sums by_sku(const line_sums& lines) {
  sku_sums sums;
  for (const auto& [line, quantity] : lines) sums[line.first] += quantity;
  return sums;
}

bool booking::has_any(units booking_line::*figure) const {
  return std::ranges::any_of(lines, [&](const booking_line& line) { return line.*figure > 0; });
}

account booking::held_in() const {
  if (state == hold_state::cart) return account::cart;
  return state == hold_state::ordered ? account::ordered : account::paid;
}

units booking::held_of(const sku_name& sku) const {
  units sum = 0;
  for (const booking_line& line : lines) sum += line.sku == sku ? line.held : 0;
  return sum;
}

booking_line& booking::line_of(const sku_name& sku, const warehouse_name& warehouse) {
  const auto found = std::ranges::find_if(
      lines, [&](const booking_line& line) { return line.sku == sku && line.warehouse == warehouse; });
  return found != lines.end() ? *found : lines.emplace_back(booking_line{sku, warehouse});
}

bool booking::is_shown_by(const reservation& shown, bool is_brief) const {
  const auto heading_of = [](const auto& hold) {
    return std::tie(hold.id, hold.state, hold.channel, hold.customer, hold.expires_at, hold.shipped_at);
  };
  const auto figures_of = [](const auto& line) {
    return std::tie(line.sku, line.warehouse, line.quantity, line.held, line.shipped, line.returned,
                    line.preordered, line.expected_at);
  };
  if (heading_of(*this) != heading_of(shown) || revision != shown.details->revision) return false;
  if (is_brief) return shown.lines.empty();
  kit_map shown_kits;
  for (const ordered_kit& each : shown.details->kits)
    shown_kits[each.sku] = {each.quantity, summed(each.components)};
  return kits == shown_kits && std::ranges::equal(lines, shown.lines, {}, figures_of, figures_of);
}

void booking::order_lines_as(const reservation& shown) {
  std::ranges::stable_sort(lines, {}, [&](const booking_line& line) {
    return std::ranges::find_if(shown.lines, [&](const reservation_line& other) {
      return other.sku == line.sku && other.warehouse == line.warehouse;
    });
  });
}

}  // namespace holdfast::testing::model
