#pragma once

#include <boost/json/value.hpp>

#include "holdfast/domain/commands/commands.hpp"
#include "holdfast/gateway/http/json_fields.hpp"
#include "holdfast/gateway/http/target.hpp"

namespace holdfast::http {

/// What a route's decoder has to work with.
struct route_input {
  const target& url;
  /// The segment of the path that names a reservation or a definition.
  std::string_view subject;
  /// An empty object if the request had no body.
  const boost::json::value& body;
  std::optional<std::string_view> idempotency_key;
};

// The fields and parameters that commands share. One of the wrong form throws `bad_request`.

/// The body's own id comes before `Idempotency-Key`: some clients add a random key to every request.
[[nodiscard]] std::string id_of(const json_fields& body, const route_input& input);
/// For a call whose id is optional. `given` is the one from its body or query.
[[nodiscard]] std::optional<change_id> optional_id_of(std::optional<std::string> given,
                                                      const route_input& input);
/// The id of a whole shipment. It used to be ignored, so one that is no name still is.
[[nodiscard]] std::optional<change_id> parcel_of(const route_input& input);

[[nodiscard]] std::optional<millis> duration_of(const json_fields& body, std::string_view field);
[[nodiscard]] inline std::optional<millis> ttl_of(const json_fields& body) {
  return duration_of(body, "ttl_ms");
}

template <class Name>
[[nodiscard]] std::optional<std::vector<Name>> names_of(const json_fields& body, std::string_view field) {
  const std::optional<std::vector<std::string>> texts = body.texts(field);
  return texts ? std::optional{std::vector<Name>(texts->begin(), texts->end())} : std::nullopt;
}

/// For a list that means nothing if it is empty. Without the field, it is empty.
template <class Name>
[[nodiscard]] std::vector<Name> some_names_of(const json_fields& body, std::string_view field) {
  std::optional<std::vector<Name>> names = names_of<Name>(body, field);
  if (names && names->empty()) body.refuse(field, "must name at least one, or be left out");
  return std::move(names).value_or(std::vector<Name>{});
}

template <class Name>
[[nodiscard]] std::vector<Name> names_of(const target& url, std::string_view parameter) {
  const std::vector<std::string> texts = url.all(parameter);
  return {texts.begin(), texts.end()};
}

[[nodiscard]] warehouse_name warehouse_of(const json_fields& body);
[[nodiscard]] std::optional<std::vector<quota>> quotas_of(const json_fields& body);
[[nodiscard]] std::vector<request_line> lines_of(const json_fields& body);
[[nodiscard]] step_lines step_lines_of(const json_fields& body, const route_input& input);

/// Absent if the body has no lines.
[[nodiscard]] std::optional<step_lines> part_of(const json_fields& body, const route_input& input);

void require_no_fields(const route_input& input);

[[nodiscard]] sku_name required_sku(const target& url);
[[nodiscard]] std::size_t limit_of(const target& url);
[[nodiscard]] millis wait_of(const target& url);
[[nodiscard]] bool flag_of(const target& url, std::string_view parameter);
[[nodiscard]] std::optional<stock_concern> concern_of(const target& url);

/// A page's `next`, or a bare position.
[[nodiscard]] bookmark bookmark_of(const target& url, std::string_view parameter);

}  // namespace holdfast::http
