#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "holdfast/domain/commands/description.hpp"
#include "holdfast/domain/commands/validator.hpp"
#include "holdfast/domain/limits.hpp"
#include "holdfast/domain/reservations/reservation.hpp"

namespace holdfast {

struct receipt;
struct reservation_events;
struct reservation_page;

struct read_reservation {
  reservation_id id;

  static constexpr command_description description{"GET /v1/reservations/{}", access_right::read,
                                                   channel_scope::own_reservation, call_kind::read};
  using answer_type = receipt;
  [[nodiscard]] auto key() const { return std::tie(id); }
  void validate(validator& check) const { check.name("id", id); }
};

/// In the order in which they were made, or first had `sku`.
struct list_reservations {
  std::optional<sku_name> sku;
  std::optional<customer_id> customer;
  /// With none, any.
  std::vector<hold_state> states;
  bookmark after;
  std::size_t limit = page_size_default;
  /// Only those with a line there.
  std::optional<warehouse_name> warehouse;
  std::optional<channel_name> channel;
  /// `after` then leads to older ones.
  bool is_newest_first = false;

  static constexpr command_description description{
      "GET /v1/reservations?sku&customer&state&warehouse&channel&newest_first&after&limit",
      access_right::read, channel_scope::filtered, call_kind::read};
  using answer_type = reservation_page;
  [[nodiscard]] static no_key key() { return {}; }

  void validate(validator& check) {
    check.name("sku", sku);
    check.name("customer", customer);
    check.name("warehouse", warehouse);
    check.name("channel", channel);
    check.cursor(after);
    check.page_size(limit);
  }
};

/// Oldest first.
struct list_reservation_events {
  reservation_id id;
  bookmark after;
  std::size_t limit = page_size_default;

  static constexpr command_description description{"GET /v1/reservations/{}/events?after&limit",
                                                   access_right::read, channel_scope::filtered,
                                                   call_kind::read};
  using answer_type = reservation_events;
  [[nodiscard]] static no_key key() { return {}; }
  void validate(validator& check) {
    check.name("id", id);
    check.cursor(after);
    check.page_size(limit);
  }
};

/// The reservations that hold units of the SKU, newest first. One that has grown may be on two pages.
struct list_holders {
  sku_name sku;
  /// At 0, from the newest.
  bookmark before;
  std::size_t limit = page_size_default;

  static constexpr command_description description{
      "GET /v1/stock/holders?sku&before&limit", access_right::read, channel_scope::filtered, call_kind::read};
  using answer_type = reservation_page;
  [[nodiscard]] static no_key key() { return {}; }

  void validate(validator& check) {
    check.name("sku", sku);
    check.cursor(before);
    check.page_size(limit);
  }
};

}  // namespace holdfast
