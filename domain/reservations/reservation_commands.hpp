#pragma once

#include <optional>
#include <vector>

#include "holdfast/domain/commands/description.hpp"
#include "holdfast/domain/commands/validator.hpp"
#include "holdfast/domain/reservations/request_lines.hpp"
#include "holdfast/domain/reservations/reservation.hpp"

namespace holdfast {

struct receipt;

/// Holds all of `lines` or none.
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

  static constexpr command_description description{"POST /v1/reservations", access_right::sell,
                                                   channel_scope::own_channel, call_kind::reserve};
  using answer_type = receipt;
  [[nodiscard]] auto key() const { return std::tie(id); }

  void validate(validator& check) {
    check.name("id", id);
    check.name("channel", channel);
    check.name("customer", customer);
    check.ttl(ttl);
    check.that(state <= hold_state::paid, "state must be cart, ordered or paid");
    check.that(!already_sold || state == hold_state::paid, "already_sold needs the state paid");
    validate_lines(check, lines);
  }

  friend bool operator==(const reserve&, const reserve&) = default;
};

/// Makes a cart an unpaid order.
struct order {
  reservation_id id;
  std::optional<millis> ttl;

  static constexpr command_description description{"POST /v1/reservations/{}/order", access_right::sell,
                                                   channel_scope::own_reservation, call_kind::step};
  using answer_type = receipt;
  [[nodiscard]] auto key() const { return std::tie(id); }

  void validate(validator& check) const {
    check.name("id", id);
    check.ttl(ttl);
  }
};

struct pay {
  reservation_id id;

  static constexpr command_description description{"POST /v1/reservations/{}/pay", access_right::sell,
                                                   channel_scope::own_reservation, call_kind::step};
  using answer_type = receipt;
  [[nodiscard]] auto key() const { return std::tie(id); }
  void validate(validator& check) const { check.name("id", id); }
};

struct ship {
  reservation_id id;
  std::optional<instant> at;
  /// Without one, all that is held.
  std::optional<step_lines> part;

  static constexpr command_description description{"POST /v1/reservations/{}/ship", access_right::fulfil,
                                                   channel_scope::own_reservation, call_kind::step};
  using answer_type = receipt;
  [[nodiscard]] auto key() const { return std::tie(id); }

  void validate(validator& check) {
    check.name("id", id);
    if (part) part->validate(check);
  }
};

struct cancel {
  reservation_id id;
  /// Needed once the reservation is paid, so that a stale time-out notice cannot undo a payment.
  bool refund = false;
  /// If not, the units are written off.
  bool restock = true;
  std::optional<step_lines> part;

  static constexpr command_description description{"POST /v1/reservations/{}/cancel", access_right::sell,
                                                   channel_scope::own_reservation, call_kind::step};
  using answer_type = receipt;
  [[nodiscard]] auto key() const { return std::tie(id); }

  void validate(validator& check) {
    check.name("id", id);
    if (part) part->validate(check);
  }
};

struct return_goods {
  reservation_id id;
  step_lines part;
  bool restock = true;
  /// Without one, the units go back to where they left.
  std::optional<warehouse_name> warehouse;

  static constexpr command_description description{"POST /v1/reservations/{}/return", access_right::fulfil,
                                                   channel_scope::own_reservation, call_kind::step};
  using answer_type = receipt;
  [[nodiscard]] auto key() const { return std::tie(id); }

  void validate(validator& check) {
    check.name("id", id);
    check.name("warehouse", warehouse);
    part.validate(check);
  }
};

/// Makes the reservation hold exactly `wanted`.
struct edit {
  reservation_id id;
  step_lines wanted;

  static constexpr command_description description{"POST /v1/reservations/{}/edit", access_right::sell,
                                                   channel_scope::own_reservation, call_kind::step};
  using answer_type = receipt;
  [[nodiscard]] auto key() const { return std::tie(id); }

  void validate(validator& check) {
    check.name("id", id);
    wanted.validate(check);
  }
};

struct extend {
  reservation_id id;
  millis ttl{};

  static constexpr command_description description{"POST /v1/reservations/{}/extend", access_right::sell,
                                                   channel_scope::own_reservation, call_kind::step};
  using answer_type = receipt;
  [[nodiscard]] auto key() const { return std::tie(id); }

  void validate(validator& check) const {
    check.name("id", id);
    check.ttl(ttl);
  }
};

}  // namespace holdfast
