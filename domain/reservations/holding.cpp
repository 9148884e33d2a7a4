#include "holdfast/domain/reservations/holding.hpp"

#include <algorithm>

#include "holdfast/domain/stock/deliveries.hpp"

namespace holdfast {

holder::holder(working_set& open, batch_entry& each, const sku_name& sku, cause why, bool is_growing)
    : open_(open),
      entry_(each),
      hold_(std::get<reservation>(each.subject)),
      sku_(open.skus.at(sku)),
      why_(why),
      is_growing_(is_growing),
      first_(is_growing ? std::ranges::find(hold_.lines, sku, &reservation_line::sku) - hold_.lines.begin()
                        : hold_.lines.size()) {}

reservation_line& holder::add(const warehouse_name& warehouse, units quantity) {
  const sku_name& sku = sku_.stock().sku;
  auto line = hold_.lines.begin() + static_cast<std::ptrdiff_t>(first_);
  while (line != hold_.lines.end() && line->sku == sku && line->warehouse != warehouse) ++line;
  if (line == hold_.lines.end() || line->sku != sku) line = hold_.lines.insert(line, {sku, warehouse});
  line->quantity += quantity;
  line->held += quantity;
  if (is_growing_) open_.note(entry_, why_, sku, warehouse, account::free, account_of(hold_.state), quantity);
  return *line;
}

void holder::take_from_pools(const portions& parts) {
  for (const portion& taken : parts) {
    const pool& from = sku_.layout().pools[taken.pool];
    reservation_line& line = add(sku_.stock().warehouses[from.warehouse].warehouse, taken.quantity);
    if (from.channel && from.channel == hold_.channel) line.from_quota += taken.quantity;
    sku_.hold(taken, account_of(hold_.state));
  }
}

void holder::join_queues(std::span<const named_units> parts) {
  for (const auto& [warehouse, quantity] : parts) {
    reservation_line& line = add(warehouse, quantity);
    line.preordered += quantity;
    // A place for each delivery, so that the date is still right if the last units are given up.
    for (units rest = quantity; rest > 0;) {
      const dated_units part = next_covered(*sku_.find(warehouse), rest, open_.now);
      line.expected_at = part.expected_at;
      sku_.join({line.sku, {}, part.quantity, hold_.id, warehouse, {}, part.expected_at});
      sku_.change(warehouse).level.move(account::free, account_of(hold_.state), part.quantity);
      rest -= part.quantity;
    }
  }
}

void holder::overdraw_in(const warehouse_name& warehouse, units quantity) {
  if (quantity == 0) return;
  overdraw(sku_.change(warehouse), quantity);
  add(warehouse, quantity);
}

void holder::note_named(const demand& wanted) {
  for (const named_units& each : wanted.named) add(each.warehouse, 0).named += each.quantity;
}

void note_new_lines(working_set& open, batch_entry& each, cause why) {
  const auto& hold = std::get<reservation>(each.subject);
  for (const reservation_line& line : hold.lines)
    open.note(each, why, line.sku, line.warehouse, account::free, account_of(hold.state), line.held);
}

void move_holdings(working_set& open, batch_entry& each, cause why, hold_state to) {
  auto& hold = std::get<reservation>(each.subject);
  const account source = account_of(std::exchange(hold.state, to));
  const account target = account_of(to);
  for (const reservation_line& line : hold.lines) {
    if (line.held == 0 || source == target) continue;
    open.skus.at(line.sku).move_held(line.warehouse, source, target, line.held);
    open.note(each, why, line.sku, line.warehouse, source, target, line.held);
  }
}

}  // namespace holdfast
