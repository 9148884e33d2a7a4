#pragma once

#include <boost/json/value.hpp>

#include "holdfast/domain/commands/commands.hpp"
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

// The fields and parameters that commands share. One of the wrong form throws `bad_request`.

/// The body's own id comes before `Idempotency-Key`: some clients add a random key to every request.
[[nodiscard]] std::string id_of(const json_fields& body, const route_input& input);
[[nodiscard]] std::optional<millis> ttl_of(const json_fields& body);
[[nodiscard]] warehouse_name warehouse_of(const json_fields& body);
[[nodiscard]] std::optional<std::vector<quota>> quotas_of(const json_fields& body);
[[nodiscard]] std::vector<request_line> lines_of(const json_fields& body);
[[nodiscard]] step_lines step_lines_of(const json_fields& body, const route_input& input);

/// Absent if the body has no lines.
[[nodiscard]] std::optional<step_lines> part_of(const json_fields& body, const route_input& input);

void require_no_fields(const route_input& input);

[[nodiscard]] sku_name required_sku(const target& url);
[[nodiscard]] std::size_t limit_of(const target& url);

/// A page's `next`, or a bare position.
[[nodiscard]] bookmark bookmark_of(const target& url, std::string_view parameter);

}  // namespace holdfast::http
