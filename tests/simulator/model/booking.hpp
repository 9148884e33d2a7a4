#pragma once

#include <map>
#include <vector>

#include "holdfast/domain/commands/commands.hpp"

namespace holdfast::testing::model {

/// Requested units by SKU and by the warehouse that was named, if any. The order of the lines is gone.
using line_sums = std::map<std::pair<sku_name, std::optional<warehouse_name>>, units>;

[[nodiscard]] line_sums summed(const std::vector<request_line>& lines);

/// What must be the same for a request to count as a repeat of a reservation.
struct reserve_terms {
  line_sums lines;
  hold_state state = hold_state::ordered;
  std::optional<channel_name> channel;
  std::optional<customer_id> customer;
  std::optional<millis> ttl;
  bool already_sold = false;

  friend bool operator==(const reserve_terms&, const reserve_terms&) = default;
};

/// The same for a step with an id.
struct step_terms {
  std::string_view step;
  line_sums lines;
  std::optional<instant> at;
  bool refund = false;
  bool restock = false;
  std::optional<warehouse_name> warehouse;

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
};

/// Tells a sale from an earlier one of its name.
using sale_number = std::int64_t;

/// The model's reservation.
struct booking {
  [[nodiscard]] bool has_deadline() const {
    return state == hold_state::cart || state == hold_state::ordered;
  }

  [[nodiscard]] bool is_due_by(instant now) const { return has_deadline() && expires_at <= now; }

  [[nodiscard]] bool has_ended_unsold() const {
    return state == hold_state::expired || state == hold_state::cancelled || state == hold_state::refund_due;
  }

  /// Where its held units are. It must be a cart, an order or a paid order.
  [[nodiscard]] account held_in() const;
  [[nodiscard]] units held_of(const sku_name& sku) const;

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
  /// Absent if a cancel came first.
  std::optional<reserve_terms> terms;
  std::map<change_id, step_terms> steps;
  /// What it held when it expired, which a late payment asks for.
  line_sums lapsed;
  /// The held units that count against each sale's cap.
  std::map<std::pair<sku_name, sale_number>, units> charges;
};

}  // namespace holdfast::testing::model
