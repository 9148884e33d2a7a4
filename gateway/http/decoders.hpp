#pragma once

#include <boost/json/value.hpp>

#include "holdfast/gateway/http/exchange.hpp"
#include "holdfast/gateway/http/json_fields.hpp"
#include "holdfast/gateway/http/target.hpp"

namespace holdfast::http {

/// What a route's decoder has to work with.
struct route_input {
  const target& url;
  /// The segment of the path that names a reservation or a sale.
  std::string_view subject;
  /// An empty object if the request had no body.
  const boost::json::value& body;
  std::optional<std::string_view> idempotency_key;
};

// Each checks the form of its input, and throws `bad_request`. The node checks the values.

[[nodiscard]] std::vector<request_line> lines_of(const json_fields& body);

[[nodiscard]] command decode_reserve(const route_input& input);
[[nodiscard]] command decode_order(const route_input& input);
[[nodiscard]] command decode_pay(const route_input& input);
[[nodiscard]] command decode_ship(const route_input& input);
[[nodiscard]] command decode_cancel(const route_input& input);
[[nodiscard]] command decode_return(const route_input& input);
[[nodiscard]] command decode_edit(const route_input& input);
[[nodiscard]] command decode_extend(const route_input& input);
[[nodiscard]] command decode_count(const route_input& input);
[[nodiscard]] command decode_count_batch(const route_input& input);
[[nodiscard]] command decode_transfer(const route_input& input);
[[nodiscard]] command decode_quota_move(const route_input& input);
[[nodiscard]] command decode_adjustment(const route_input& input);
[[nodiscard]] command decode_policy(const route_input& input);
[[nodiscard]] command decode_sale(const route_input& input);
[[nodiscard]] command decode_stock_query(const route_input& input);
[[nodiscard]] command decode_movements_query(const route_input& input);
[[nodiscard]] command decode_reservations_query(const route_input& input);
[[nodiscard]] command decode_holders_query(const route_input& input);
[[nodiscard]] command decode_history_query(const route_input& input);
[[nodiscard]] command decode_shortfalls_query(const route_input& input);
[[nodiscard]] command decode_policies_query(const route_input& input);
[[nodiscard]] command decode_activity_query(const route_input& input);
[[nodiscard]] command decode_events_query(const route_input& input);
[[nodiscard]] command decode_reconcile(const route_input& input);

}  // namespace holdfast::http
