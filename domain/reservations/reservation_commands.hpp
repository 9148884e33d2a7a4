#pragma once

#include <optional>
#include <vector>

#include "holdfast/domain/commands/description.hpp"
#include "holdfast/domain/commands/validator.hpp"
#include "holdfast/domain/limits.hpp"
#include "holdfast/domain/reservations/request_lines.hpp"
#include "holdfast/domain/reservations/reservation.hpp"

namespace holdfast {

struct receipt;

/// Keeps the order, and drops repeats.
void validate_preference(validator& check, std::vector<warehouse_name>& warehouses);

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
  /// The only ones that it may use, in order of preference. With none, any.
  std::vector<warehouse_name> warehouses;
  /// Prefers a warehouse that has all the lines which name none.
  bool one_warehouse = false;
  /// Takes from the deliveries what the shelves lack.
  bool preorder = false;
  /// How long to wait for units, if it is sold out.
  std::optional<millis> wait;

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
    if (!warehouses.empty()) validate_preference(check, warehouses);
    if (wait) validate_wait(check);
  }
  void validate_wait(validator& check) const;

  friend bool operator==(const reserve&, const reserve&) = default;
};

/// Makes the reservation a cart that holds exactly `lines`. An option that is left out stays as it was.
struct put_cart {
  reservation_id id;
  /// The caller raises it with each change.
  std::int64_t revision = 0;
  std::vector<request_line> lines;
  std::optional<channel_name> channel;
  std::optional<customer_id> customer;
  std::optional<millis> ttl;
  /// An empty list lets it use any again.
  std::optional<std::vector<warehouse_name>> warehouses;
  std::optional<bool> one_warehouse;
  std::optional<bool> preorder;
  /// Also takes an unpaid order back, or one that has expired.
  bool reopen = false;

  static constexpr command_description description{"PUT /v1/reservations/{}", access_right::sell,
                                                   channel_scope::own_channel, call_kind::reserve};
  using answer_type = receipt;
  [[nodiscard]] auto key() const { return std::tie(id); }
  void validate(validator& check) {
    check.name("id", id);
    check.range("revision", revision, 1, revision_max);
    check.name("channel", channel);
    check.name("customer", customer);
    check.ttl(ttl);
    if (!lines.empty()) validate_lines(check, lines);
    if (warehouses) validate_preference(check, *warehouses);
  }
};

/// Makes a cart an unpaid order.
struct order {
  reservation_id id;
  std::optional<millis> ttl;
  /// The cart that the buyer saw.
  std::optional<std::int64_t> revision;

  static constexpr command_description description{"POST /v1/reservations/{}/order", access_right::sell,
                                                   channel_scope::own_reservation, call_kind::step};
  using answer_type = receipt;
  [[nodiscard]] auto key() const { return std::tie(id); }

  void validate(validator& check) const {
    check.name("id", id);
    check.ttl(ttl);
    check.range("revision", revision, 1, revision_max);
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
  /// The id of a whole shipment. It is needed once a parcel has been voided.
  std::optional<change_id> parcel;

  static constexpr command_description description{"POST /v1/reservations/{}/ship", access_right::fulfil,
                                                   channel_scope::own_reservation, call_kind::step};
  using answer_type = receipt;
  [[nodiscard]] auto key() const { return std::tie(id); }

  void validate(validator& check) {
    check.name("id", id);
    check.name("the step's id", parcel);
    if (part) part->validate(check);
  }
};

/// Takes back a parcel that never left.
struct unship {
  reservation_id id;
  /// Without lines, all that has shipped and not come back.
  step_lines part;

  static constexpr command_description description{"POST /v1/reservations/{}/unship", access_right::fulfil,
                                                   channel_scope::own_reservation, call_kind::step};
  using answer_type = receipt;
  [[nodiscard]] auto key() const { return std::tie(id); }
  void validate(validator& check) {
    check.name("id", id);
    part.lines.empty() ? check.name("the step's id", part.id) : part.validate(check);
  }
};

struct cancel {
  reservation_id id;
  /// Needed once the reservation is paid, so that a stale time-out notice cannot undo a payment.
  bool refund = false;
  /// If not, the units are written off.
  bool restock = true;
  std::optional<step_lines> part;
  /// When the units that are written off were lost.
  std::optional<instant> at;

  static constexpr command_description description{"POST /v1/reservations/{}/cancel", access_right::sell,
                                                   channel_scope::own_reservation, call_kind::step};
  using answer_type = receipt;
  [[nodiscard]] auto key() const { return std::tie(id); }

  void validate(validator& check) {
    check.name("id", id);
    check.that(!at || !restock, "at needs restock to be false, since no goods move otherwise");
    if (part) part->validate(check);
  }
};

struct return_goods {
  reservation_id id;
  step_lines part;
  bool restock = true;
  /// Without one, the units go back to where they left.
  std::optional<warehouse_name> warehouse;
  /// When they came back.
  std::optional<instant> at;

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
  /// Lets a paid order whose units have all shipped, or been cancelled line by line, hold some again.
  bool reopen = false;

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
