#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "holdfast/domain/limits.hpp"
#include "holdfast/domain/reservations/reservation.hpp"

namespace holdfast {

// Everything that a caller can ask of a node. Each says which `answer` it gets, unless it gets a `problem`.

struct request_line {
  sku_name sku;
  units quantity = 0;
  std::optional<warehouse_name> warehouse;

  friend bool operator==(const request_line&, const request_line&) = default;
};

/// Holds all of `lines` or none. Answers a `receipt`, as do the steps and the read below.
struct reserve {
  reservation_id id;
  std::vector<request_line> lines;
  /// `cart`, `ordered` or `paid`.
  hold_state state = hold_state::ordered;
  std::optional<channel_name> channel;
  std::optional<customer_id> customer;
  std::optional<millis> ttl;
  /// Records a paid sale that was made elsewhere, even if the units are not there.
  bool already_sold = false;

  friend bool operator==(const reserve&, const reserve&) = default;
};

struct order {
  reservation_id id;
  std::optional<millis> ttl;
};

struct pay {
  reservation_id id;
};

/// Some of a reservation's units. A line without a warehouse uses the reservation's lines in order.
struct step_lines {
  /// Unique within the reservation.
  change_id id;
  std::vector<request_line> lines;
};

struct ship {
  reservation_id id;
  std::optional<instant> at;
  /// Without one, all that is held.
  std::optional<step_lines> part;
};

struct cancel {
  reservation_id id;
  /// Needed once the reservation is paid, so that a stale time-out notice cannot undo a payment.
  bool refund = false;
  /// If not, the units are written off.
  bool restock = true;
  std::optional<step_lines> part;
};

struct return_goods {
  reservation_id id;
  step_lines part;
  bool restock = true;
  /// Without one, the units go back to where they left.
  std::optional<warehouse_name> warehouse;
};

/// Makes the reservation hold exactly `wanted`.
struct edit {
  reservation_id id;
  step_lines wanted;
};

struct extend {
  reservation_id id;
  millis ttl{};
};

struct read_reservation {
  reservation_id id;
};

/// Receives units or writes them off. Answers a `stock_report`.
struct adjust {
  change_id id;
  sku_name sku;
  units delta = 0;
  warehouse_name warehouse = default_warehouse;
  std::optional<std::string> reason;

  friend bool operator==(const adjust&, const adjust&) = default;
};

/// Says what was on the shelf, held units included. Answers a `stock_report`, as do the next three.
struct count_stock {
  change_id id;
  sku_name sku;
  units on_hand = 0;
  warehouse_name warehouse = default_warehouse;
  std::optional<instant> as_of;

  friend bool operator==(const count_stock&, const count_stock&) = default;
};

/// Moves shared units between warehouses.
struct transfer_stock {
  change_id id;
  sku_name sku;
  units quantity = 0;
  warehouse_name from;
  warehouse_name to;

  friend bool operator==(const transfer_stock&, const transfer_stock&) = default;
};

/// Moves unsold units between quotas. An absent one stands for the shared units.
struct move_quota {
  change_id id;
  sku_name sku;
  units quantity = 0;
  std::optional<channel_name> from;
  std::optional<channel_name> to;
  warehouse_name warehouse = default_warehouse;

  friend bool operator==(const move_quota&, const move_quota&) = default;
};

/// Sets the fields that are given.
struct set_policy {
  change_id id;
  sku_name sku;
  warehouse_name warehouse = default_warehouse;
  std::optional<units> safety;
  std::optional<std::int64_t> priority;
  /// Replaces all of the stock's quotas.
  std::optional<std::vector<quota>> quotas;
  /// Pins the SKU's number of buckets; 0 makes it automatic.
  std::optional<std::int64_t> buckets;

  friend bool operator==(const set_policy&, const set_policy&) = default;
};

/// Creates or changes a sale. Answers the `sale`, as do the two below.
struct put_sale {
  sale rules;
};

struct delete_sale {
  sale_name name;
};

struct read_sale {
  sale_name name;
};

/// Answers a `stock_report`.
struct read_stock {
  sku_name sku;
  /// Narrows the figures to one warehouse.
  std::optional<warehouse_name> warehouse;
  /// Whose `sellable` to give.
  std::optional<channel_name> channel;
};

/// Answers a `stock_page`, in SKU order.
struct list_stock {
  /// With none, every SKU.
  std::vector<sku_name> skus;
  std::optional<warehouse_name> warehouse;
  std::optional<channel_name> channel;
  std::optional<sku_name> after;
  std::size_t limit = page_size_default;
  /// Only SKUs that contain this, in any ASCII case. A page may then be short, and still have a `next`.
  std::optional<sku_name> search;
};

/// Answers a `movement_page`, oldest first.
struct list_movements {
  std::optional<sku_name> sku;
  std::optional<reservation_id> reservation;
  bookmark after;
  std::size_t limit = page_size_default;
};

/// Answers a `reservation_page`, in the order in which they were made, or first had `sku`.
struct list_reservations {
  std::optional<sku_name> sku;
  std::optional<customer_id> customer;
  /// With none, any.
  std::vector<hold_state> states;
  bookmark after;
  std::size_t limit = page_size_default;
};

/// Answers a `reservation_page` of those that hold units of the SKU, newest first. One that has grown may be
/// on two pages.
struct list_holders {
  sku_name sku;
  /// At 0, from the newest.
  bookmark before;
  std::size_t limit = page_size_default;
};

/// Answers a `stock_history`.
struct read_history {
  sku_name sku;
  bookmark before;
  std::size_t limit = page_size_default;
};

/// Answers a `shortfall_page`, in SKU order.
struct list_shortfalls {
  std::optional<sku_name> after;
  std::size_t limit = page_size_default;
};

/// Answers the `sku_stock`.
struct read_policies {
  sku_name sku;
};

/// Many counts, each of which is applied or refused by itself. Answers `count_results`.
struct count_batch {
  std::vector<count_stock> counts;
  bool is_dry_run = false;
};

/// Runs a pass of the reconciler. Answers its `reconciliation`.
struct reconcile {};

/// Answers the last `reconciliation`.
struct read_reconciliation {};

/// Answers a `node_status`.
struct read_status {};

/// Answers an `event_page`, oldest first.
struct list_events {
  /// Without one, from the newest event on.
  std::optional<bookmark> after = bookmark{};
  std::size_t limit = page_size_default;
  /// How long to wait for an event, if there is none.
  millis wait{};
};

/// Answers a `subscriber_list`.
struct list_subscribers {};

/// Answers a `sku_activity`.
struct read_activity {
  sku_name sku;
};

/// Answers a `metrics_text`.
struct read_metrics {};

using command =
    std::variant<reserve, order, pay, ship, cancel, return_goods, edit, extend, read_reservation, adjust,
                 count_stock, transfer_stock, move_quota, set_policy, put_sale, delete_sale, read_sale,
                 read_stock, list_stock, list_movements, list_reservations, list_holders, read_history,
                 list_shortfalls, read_policies, count_batch, reconcile, read_reconciliation, read_status,
                 list_events, list_subscribers, read_activity, read_metrics>;

template <class... Commands>
[[nodiscard]] bool is_any_of(const command& request) {
  return (std::holds_alternative<Commands>(request) || ...);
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
