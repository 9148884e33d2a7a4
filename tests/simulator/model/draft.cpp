#include "simulator/model/ruling.hpp"

namespace holdfast::testing::model {

shelf& draft::move(const sku_name& sku, const warehouse_name& warehouse, account source, account target,
                   units quantity, const std::optional<instant>& happened_at) {
  shelf& local = after.open(sku, warehouse);
  local.move(source, target, quantity);
  if (quantity > 0) moved[{sku, warehouse, source, target, happened_at.value_or(now)}] += quantity;
  return local;
}

void draft::move_goods(const sku_name& sku, const warehouse_name& warehouse, units delta,
                       const std::optional<instant>& happened_at) {
  if (after.open(sku, warehouse).was_counted_since(happened_at)) return note_if(true, path::seen_by_a_count);
  add_on_hand(sku, warehouse, delta, happened_at)
      .physical_moves.emplace_back(happened_at.value_or(now), delta);
}

shelf& draft::add_on_hand(const sku_name& sku, const warehouse_name& warehouse, units delta,
                          const std::optional<instant>& happened_at) {
  if (delta < 0) {
    shelf& local = move(sku, warehouse, account::free, account::outside, -delta, happened_at);
    local.allow_for_loss();
    return local;
  }
  shelf& local = move(sku, warehouse, account::outside, account::free, delta, happened_at);
  note_if(local.serve_queue(delta) > 0, path::queue_served);
  return local;
}

void draft::free_units(const booking& hold, const booking_line& line, units quantity,
                       const std::optional<instant>& happened_at) {
  const units before = after.shelf_of(line.sku, line.warehouse).surplus();
  shelf& local = move(line.sku, line.warehouse, hold.held_in(), account::free, quantity, happened_at);
  note_if(local.serve_queue(quantity) > 0, path::queue_served);
  local.allow_for_release(hold.channel, local.surplus() - before);
}

void draft::store(booking hold) {
  for (booking_line& line : hold.lines) {
    line.preordered = 0;
    line.expected_at.reset();
    for (const queue_entry& each : after.shelf_of(line.sku, line.warehouse).queue) {
      if (each.id != hold.id) continue;
      line.preordered += each.quantity;
      line.expected_at = each.expected_at;
    }
  }
  hold.awaits_arrival =
      hold.has_any(&booking_line::held) && (hold.awaits_arrival || hold.has_any(&booking_line::preordered));
  auto& place = after.reservations[hold.id];
  place = std::make_shared<const booking>(std::move(hold));
}

}  // namespace holdfast::testing::model
