#pragma once

#include <map>
#include <vector>

#include "holdfast/domain/commands/commands.hpp"

namespace holdfast::testing::model {

/// Requested units by SKU and by the warehouse that was named, if any. The order of the lines is gone.
using line_sums = std::map<std::pair<sku_name, std::optional<warehouse_name>>, units>;

using sku_sums = std::map<sku_name, units>;

[[nodiscard]] line_sums summed(const std::vector<request_line>& lines);
[[nodiscard]] sku_sums by_sku(const line_sums& lines);

/// Where a reservation may take its units from.
struct source_options {
  /// With none, any.
  std::vector<warehouse_name> warehouses;
  bool one_warehouse = false;
  bool preorder = false;

  friend bool operator==(const source_options&, const source_options&) = default;
};

/// What must be the same for a request to count as a repeat of a reservation.
struct reserve_terms {
  line_sums lines;
  hold_state state = hold_state::ordered;
  std::optional<channel_name> channel;
  std::optional<customer_id> customer;
  std::optional<millis> ttl;
  bool already_sold = false;
  source_options options;
  std::optional<millis> wait;

  friend bool operator==(const reserve_terms&, const reserve_terms&) = default;
};

/// The same for one revision of a cart.
struct cart_terms {
  line_sums lines;
  std::optional<channel_name> channel;
  std::optional<customer_id> customer;
  std::optional<millis> ttl;
  std::optional<std::vector<warehouse_name>> warehouses;
  std::optional<bool> one_warehouse;
  std::optional<bool> preorder;
  bool reopen = false;

  friend bool operator==(const cart_terms&, const cart_terms&) = default;
};

/// The same for a step with an id.
struct step_terms {
  std::string_view step;
  line_sums lines;
  std::optional<instant> at;
  bool refund = false;
  bool restock = false;
  std::optional<warehouse_name> warehouse;
  bool reopen = false;

  friend bool operator==(const step_terms&, const step_terms&) = default;
};

struct booking_line {
  sku_name sku;
  warehouse_name warehouse;
  units quantity = 0;
  units held = 0;
  units shipped = 0;
  units returned = 0;
  /// How many of the held units were asked of this warehouse by name.
  units named = 0;
  /// As its record has it. The stock's queue may have been served since.
  units preordered = 0;
  std::optional<instant> expected_at;
};

struct booked_kit {
  units quantity = 0;
  sku_sums components;

  friend bool operator==(const booked_kit&, const booked_kit&) = default;
};

using kit_map = std::map<sku_name, booked_kit>;

[[nodiscard]] sku_sums summed(const std::vector<component>& components);

/// Units that count against a sale's cap.
struct charge {
  units held = 0;
  units shipped = 0;
};

/// Tells a sale from an earlier one of its name.
using sale_number = std::int64_t;

/// The model's reservation.
struct booking {
  [[nodiscard]] bool is_unpaid() const { return state == hold_state::cart || state == hold_state::ordered; }
  [[nodiscard]] bool has_deadline() const { return is_unpaid() || state == hold_state::waiting; }

  [[nodiscard]] bool is_due_by(instant now) const { return has_deadline() && expires_at <= now; }

  [[nodiscard]] bool has_ended_unsold() const {
    return state == hold_state::expired || state == hold_state::cancelled || state == hold_state::refund_due;
  }

  /// Where its held units are. It must be a cart, an order or a paid order.
  [[nodiscard]] account held_in() const;
  [[nodiscard]] units held_of(const sku_name& sku) const;
  [[nodiscard]] bool has_any(units booking_line::*figure) const;

  [[nodiscard]] bool has_been_paid() const {
    return state == hold_state::paid || state == hold_state::shipped;
  }

  /// Whether it is a cart without lines, or expired as one.
  [[nodiscard]] bool is_empty_cart() const {
    return lines.empty() && (state == hold_state::expired ? lapsed_from : state) == hold_state::cart;
  }

  /// The one line that a waiter asked for.
  [[nodiscard]] const sku_name& awaited_sku() const { return terms->lines.begin()->first.first; }
  [[nodiscard]] units awaited_units() const { return terms->lines.begin()->second; }

  /// The line is added if it is new.
  [[nodiscard]] booking_line& line_of(const sku_name& sku, const warehouse_name& warehouse);

  /// Whether a caller who is shown `shown` sees this. In brief, it has no lines.
  [[nodiscard]] bool is_shown_by(const reservation& shown, bool is_brief = false) const;

  /// The contract leaves the order of the lines open, but steps follow it. Lines that `shown` lacks go last.
  void order_lines_as(const reservation& shown);

  reservation_id id;
  /// How many reservations are older.
  std::size_t seniors = 0;
  hold_state state = hold_state::ordered;
  std::optional<channel_name> channel;
  std::optional<customer_id> customer;
  std::optional<instant> expires_at;
  std::optional<instant> shipped_at;
  std::vector<booking_line> lines;
  source_options options;
  kit_map kits;
  /// The SKU whose order of preference `one_warehouse` goes by.
  sku_name leading_sku;
  /// Absent if a cancel or a `put_cart` came first.
  std::optional<reserve_terms> terms;
  std::int64_t revision = 0;
  std::optional<cart_terms> revision_terms;
  std::map<change_id, step_terms> steps;
  /// What it held when it expired, which a late payment asks for.
  line_sums lapsed;
  std::optional<hold_state> lapsed_from;
  std::map<std::pair<sku_name, sale_number>, charge> charges;
  /// When its last shipment left.
  std::optional<instant> left_at;
  /// That lowered a stock whose last count is dated no earlier.
  bool left_after_count = false;
  /// It becomes a step once a parcel is voided.
  std::optional<std::pair<change_id, step_terms>> whole_shipment;
  bool was_unshipped = false;
  /// It was paid, and then its last lines were cancelled by name.
  bool was_emptied = false;
  /// It has had pre-ordered units, and no event has yet told that it has none.
  bool awaits_arrival = false;
  bool has_changed_customer = false;
};

}  // namespace holdfast::testing::model
