#pragma once

#include <span>

#include "holdfast/domain/journal/working_set.hpp"

namespace holdfast {

/// Adds units of one SKU to an entry's reservation.
class holder {
public:
  /// Unless it `is_growing`, the reservation has no line of the SKU yet, and `note_new_lines` journals the
  /// units.
  holder(working_set& open, batch_entry& each, const sku_name& sku, cause why, bool is_growing);

  [[nodiscard]] open_sku& sku() const { return sku_; }

  void take_from_pools(const portions& parts);
  void join_queues(std::span<const named_units> parts);
  /// Holds units that are not there.
  void overdraw_in(const warehouse_name& warehouse, units quantity);
  /// Remembers which units were asked of a warehouse by name.
  void note_named(const demand& wanted);

private:
  reservation_line& add(const warehouse_name& warehouse, units quantity);

  working_set& open_;
  batch_entry& entry_;
  reservation& hold_;
  open_sku& sku_;
  cause why_;
  bool is_growing_;
  /// Where the SKU's lines begin.
  std::size_t first_;
};

/// Journals all that a reservation holds as having come from the free units.
void note_new_lines(working_set& open, batch_entry& each, cause why);

/// Takes a reservation to another state, with all that it holds.
void move_holdings(working_set& open, batch_entry& each, cause why, hold_state to);

}  // namespace holdfast
