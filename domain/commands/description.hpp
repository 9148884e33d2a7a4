#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>

namespace holdfast {

// A command is a struct of its fields, with four more members. Leaving one out does not compile.
//
//     description   its route, and who may make it
//     answer_type   what it answers, unless it answers a `problem`
//     key()         what it is about, as a tuple of references. Commands on one key are applied in order.
//     validate()    checks each field, and brings it into the form that the rules expect
//
// Programs initialise the fields by position, and nodes send them by position, so only append.

/// What a caller's role must allow.
enum class access_right : std::uint8_t {
  /// No access key is needed.
  none,
  read,
  sell,
  /// Shipping and taking back.
  fulfil,
  keep_stock,
  administer,
};

/// What becomes of a command from a caller who is tied to one channel.
enum class channel_scope : std::uint8_t {
  /// It neither changes nor shows a reservation.
  unrestricted,
  /// Its `channel` defaults to the caller's, and may be no other.
  own_channel,
  /// The reservation that is its key must be on the caller's channel.
  own_reservation,
  /// Other channels' reservations are taken out of its answer.
  filtered,
  /// Its answer would show other channels' orders.
  refused,
};

/// The `call` label of the request metrics. `unread` is for requests that never became a command.
enum class call_kind : std::uint8_t { reserve, step, stock, read, events, unread };

struct command_description {
  /// A constructor, so that no part can be left at a default.
  consteval command_description(std::string_view http_route, access_right right_needed,
                                channel_scope scope_of_channel, call_kind metrics_label)
      : route(http_route), needs(right_needed), scope(scope_of_channel), counted_as(metrics_label) {}

  /// The method, the path and the parameters that it takes: "GET /v1/things/{}?after&limit". `{}` stands for
  /// the name of the command's subject.
  std::string_view route;
  access_right needs;
  channel_scope scope;
  call_kind counted_as;
};

inline constexpr std::string_view no_route;

/// The key of a command that no coordinator sees.
using no_key = std::tuple<>;

}  // namespace holdfast
