#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "holdfast/domain/limits.hpp"
#include "holdfast/domain/reservation.hpp"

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

  friend bool operator==(const reserve&, const reserve&) = default;
};

struct order {
  reservation_id id;
  std::optional<millis> ttl;
};

struct pay {
  reservation_id id;
};

struct ship {
  reservation_id id;
  std::optional<instant> at;
};

struct cancel {
  reservation_id id;
  /// Needed once the reservation is paid, so that a stale time-out notice cannot undo a payment.
  bool refund = false;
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

/// Sets the fields that are given. Answers a `stock_report`.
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
};

/// Answers a `movement_page`, oldest first.
struct list_movements {
  std::optional<sku_name> sku;
  std::optional<reservation_id> reservation;
  position after = 0;
  std::size_t limit = page_size_default;
};

/// Runs a pass of the reconciler. Answers its `reconciliation`.
struct reconcile {};

/// Answers the last `reconciliation`.
struct read_reconciliation {};

/// Answers a `node_status`.
struct read_status {};

using command = std::variant<reserve, order, pay, ship, cancel, read_reservation, adjust, set_policy,
                             put_sale, delete_sale, read_sale, read_stock, list_stock, list_movements,
                             reconcile, read_reconciliation, read_status>;

/// How a caller wants a command handled.
struct manner {
  /// For a caller that bounds what it has in flight, and would rather be slowed than be told `busy`.
  bool is_patient = false;
  /// Leaves the lines out of a receipt, and the warehouses out of the answer to a change of stock.
  bool is_brief = false;
};

}  // namespace holdfast
