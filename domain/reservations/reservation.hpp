#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "holdfast/domain/stock/stock.hpp"

namespace holdfast {

/// The numbers are stored in the ledger.
enum class hold_state : std::uint8_t {
  cart = 0,
  ordered = 1,
  paid = 2,
  shipped = 3,
  expired = 4,
  cancelled = 5,
  refund_due = 6,
  waiting = 7,
};

[[nodiscard]] std::string_view to_text(hold_state state);
[[nodiscard]] std::optional<hold_state> parse_state(std::string_view text);

/// Where a reservation's units are while it is in `state`.
[[nodiscard]] account account_of(hold_state state);

/// Whether the reservation's units are still the caller's, on the shelf or shipped.
[[nodiscard]] inline bool has_units(hold_state state) {
  return account_of(state) != account::free;
}

[[nodiscard]] inline bool has_deadline(hold_state state) {
  return state == hold_state::cart || state == hold_state::ordered || state == hold_state::waiting;
}

[[nodiscard]] inline bool is_open(hold_state state) {
  return has_deadline(state) || state == hold_state::paid;
}

/// What a reservation was granted of one SKU in one warehouse.
struct reservation_line {
  sku_name sku;
  warehouse_name warehouse;
  units quantity = 0;
  units held = 0;
  units shipped = 0;
  units returned = 0;
  /// How much of what is held, or lapsed, was asked of this warehouse by name.
  units named = 0;
  /// How much of `held` came from the quota of the reservation's channel, and goes back there.
  units from_quota = 0;
  /// What was held when the reservation expired. A late payment asks for it again.
  units lapsed = 0;
  /// How much of `held` is still in the stock's queue.
  units preordered = 0;
  /// The date of the delivery that covered the last of those when it joined.
  std::optional<instant> expected_at;

  friend bool operator==(const reservation_line&, const reservation_line&) = default;
};

/// Held units that count against a sale's cap, and give the allowance back when they are freed.
struct sale_charge {
  sku_name sku;
  sale_serial serial{};
  units quantity = 0;
  /// Shipped units keep the allowance used, unless their parcel is voided.
  units shipped = 0;

  friend bool operator==(const sale_charge&, const sale_charge&) = default;
};

/// A step with an id of its own, which has been taken.
struct step_mark {
  change_id id;
  std::uint64_t fingerprint = 0;

  friend bool operator==(const step_mark&, const step_mark&) = default;
};

/// Where a reservation may take its units from.
struct sourcing {
  /// The only ones, in order of preference. With none, any.
  shared_value<std::vector<warehouse_name>> warehouses;
  bool one_warehouse = false;
  bool preorder = false;

  friend bool operator==(const sourcing&, const sourcing&) = default;
};

/// A kit that was asked for, with the components that it had then.
struct ordered_kit {
  sku_name sku;
  units quantity = 0;
  std::vector<component> components;

  friend bool operator==(const ordered_kit&, const ordered_kit&) = default;
};

/// What a waiter asked for.
struct wait_terms {
  sku_name sku;
  units quantity = 0;
  hold_state state = hold_state::ordered;
  millis ttl{};
  queue_ticket ticket = queue_ticket::none;

  friend bool operator==(const wait_terms&, const wait_terms&) = default;
};

/// All that a plain order does without.
struct reservation_details {
  sourcing source;
  std::vector<ordered_kit> kits;
  /// Of the last `put_cart`, or 0.
  std::int64_t revision = 0;
  std::uint64_t revision_fingerprint = 0;
  /// Kept if it leaves the wait-list unserved.
  std::optional<wait_terms> wait;
  /// The id of a whole shipment counts as a step's only once a parcel has been voided.
  std::optional<step_mark> whole_shipment;
  bool was_unshipped = false;
  /// A count that came before the last shipment, though it is as of that time or later.
  std::optional<instant> counted_before_shipment;

  friend bool operator==(const reservation_details&, const reservation_details&) = default;
};

struct reservation {
  reservation_id id;
  hold_state state = hold_state::ordered;
  std::optional<channel_name> channel;
  std::optional<customer_id> customer;
  /// When a cart, an unpaid order or a wait ends, or ended.
  std::optional<instant> expires_at;
  /// When goods last left, if the caller said so.
  std::optional<instant> shipped_at;
  /// Of the request that made it. Absent if a cancel came first.
  std::optional<std::uint64_t> fingerprint;
  /// The lines of one SKU stand together.
  std::vector<reservation_line> lines;
  std::vector<sale_charge> charges;
  std::vector<step_mark> steps;
  /// When goods last left, whether or not the caller said so.
  std::optional<instant> left_at;
  /// The state in which it expired, or `paid` if it was so when its last lines were cancelled.
  std::optional<hold_state> lapsed_from;
  /// How many earlier steps a search or an event has left out of `steps`.
  std::uint32_t steps_left_out = 0;
  /// In an answer about a waiter: 1 is next. It is not stored, so searches and events have 0.
  std::int64_t place = 0;
  shared_value<reservation_details> details;

  [[nodiscard]] bool has_preordered() const {
    return std::ranges::any_of(lines, [](const reservation_line& line) { return line.preordered > 0; });
  }

  [[nodiscard]] units held_of(const sku_name& sku) const;

  /// The deadline, while it still applies.
  [[nodiscard]] std::optional<instant> deadline() const {
    return has_deadline(state) ? expires_at : std::nullopt;
  }

  [[nodiscard]] bool is_overdue(instant now) const { return deadline().value_or(instant::max()) <= now; }

  friend bool operator==(const reservation&, const reservation&) = default;
};

}  // namespace holdfast
