#pragma once

#include <memory>
#include <optional>
#include <variant>

#include "holdfast/domain/commands/node_commands.hpp"
#include "holdfast/domain/definitions/definition_commands.hpp"
#include "holdfast/domain/journal/archive_commands.hpp"
#include "holdfast/domain/journal/journal_queries.hpp"
#include "holdfast/domain/reservations/reservation_commands.hpp"
#include "holdfast/domain/reservations/reservation_queries.hpp"
#include "holdfast/domain/sales/sale_commands.hpp"
#include "holdfast/domain/stock/availability_queries.hpp"
#include "holdfast/domain/stock/stock_commands.hpp"
#include "holdfast/domain/stock/stock_queries.hpp"

namespace holdfast {

/// Everything that a caller can ask of a node. A command travels between nodes under its place in this list,
/// so only append.
using command =
    std::variant<reserve, order, pay, ship, cancel, return_goods, edit, extend, read_reservation, adjust,
                 count_stock, transfer_stock, move_quota, set_policy, put_sale, delete_sale, read_sale,
                 read_stock, list_stock, list_movements, list_reservations, list_holders, read_history,
                 list_shortfalls, read_policies, count_batch, reconcile, read_reconciliation, read_status,
                 list_events, list_subscribers, read_activity, read_metrics, put_warehouse, delete_warehouse,
                 read_warehouse, list_warehouses, put_kit, delete_kit, read_kit, list_kits, set_delivery,
                 list_deliveries, unship, list_reservation_events, put_cart, list_sales, read_availability,
                 list_availability_changes, read_archive, close_books, read_slice, remove_slice,
                 list_balances>;

[[nodiscard]] const command_description& description_of(const command& request);

template <class... Commands>
[[nodiscard]] bool is_any_of(const command& request) {
  return (std::holds_alternative<Commands>(request) || ...);
}

/// Whether it competes for stock as a buyer does. These are rate limited, and wait behind all else.
[[nodiscard]] inline bool is_new_demand(const command& request) {
  return is_any_of<reserve, put_cart>(request);
}

/// On whose behalf a command is made.
struct principal {
  /// The ledger records it with each change.
  key_name name;
  /// Confines the command to this channel's reservations.
  std::optional<channel_name> channel;
};

using principal_ptr = std::shared_ptr<const principal>;

/// How a caller wants a command handled.
struct request_options {
  /// For a caller that bounds what it has in flight, and would rather be slowed than be told `busy`.
  bool is_patient = false;
  /// Leaves the lines out of a receipt, all but the code out of a reservation's `sold_out`, and the
  /// warehouses out of the answer to a change of stock.
  bool is_brief = false;
  principal_ptr by;
};

}  // namespace holdfast
