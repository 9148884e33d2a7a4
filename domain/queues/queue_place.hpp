#pragma once

#include <optional>

#include "holdfast/domain/names.hpp"
#include "holdfast/domain/values.hpp"

namespace holdfast {

/// A waiter, or some pre-ordered units, as the ledger keeps them.
struct queue_place {
  sku_name sku;
  queue_ticket ticket = queue_ticket::none;
  /// As of the reservation's last record. With 0, the place is gone.
  units quantity = 0;
  reservation_id reservation;
  /// A waiter has no warehouse, and a pre-order's channel is not kept.
  std::optional<warehouse_name> warehouse;
  std::optional<channel_name> channel;
  std::optional<instant> expected_at;
  /// Whether it is of a cart that has nothing on this shelf.
  bool is_whole_cart = false;
};

}  // namespace holdfast
