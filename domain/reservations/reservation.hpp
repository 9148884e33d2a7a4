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
  return state == hold_state::cart || state == hold_state::ordered;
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

  friend bool operator==(const reservation_line&, const reservation_line&) = default;
};

/// Held units that count against a sale's cap, and give the allowance back when they are freed.
struct sale_charge {
  sku_name sku;
  sale_serial serial{};
  units quantity = 0;

  friend bool operator==(const sale_charge&, const sale_charge&) = default;
};

/// A step with an id of its own, which has been taken.
struct step_mark {
  change_id id;
  std::uint64_t fingerprint = 0;

  friend bool operator==(const step_mark&, const step_mark&) = default;
};

struct reservation {
  reservation_id id;
  hold_state state = hold_state::ordered;
  std::optional<channel_name> channel;
  std::optional<customer_id> customer;
  /// When a cart or an unpaid order ends, or ended.
  std::optional<instant> expires_at;
  /// When goods last left, if the caller said so.
  std::optional<instant> shipped_at;
  /// Of the request that made it. Absent if a cancel came first.
  std::optional<std::uint64_t> fingerprint;
  /// The lines of one SKU stand together.
  std::vector<reservation_line> lines;
  std::vector<sale_charge> charges;
  std::vector<step_mark> steps;

  [[nodiscard]] units held_of(const sku_name& sku) const;

  /// The deadline, while it still applies.
  [[nodiscard]] std::optional<instant> deadline() const {
    return has_deadline(state) ? expires_at : std::nullopt;
  }

  [[nodiscard]] bool is_overdue(instant now) const { return deadline().value_or(instant::max()) <= now; }

  friend bool operator==(const reservation&, const reservation&) = default;
};

}  // namespace holdfast
