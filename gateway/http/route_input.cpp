#include "holdfast/gateway/http/route_input.hpp"

#include <iomanip>
#include <sstream>

#include "holdfast/formats/cursors.hpp"
#include "holdfast/gateway/bad_request.hpp"

namespace holdfast::http {

namespace {

/// Absent if its quotes do not pair.
std::optional<std::string> unquoted(std::string_view header_value) {
  std::string key{header_value};
  if (key.size() < 2 || !key.starts_with('"') || !key.ends_with('"')) return key;
  std::istringstream header{key};
  header >> std::quoted(key);
  return header && header.peek() == EOF ? std::optional{key} : std::nullopt;
}

}  // namespace

std::optional<change_id> optional_id_of(std::optional<std::string> given, const route_input& input) {
  if (given || !input.idempotency_key) return given;
  given = unquoted(*input.idempotency_key);
  if (!given) reject("the Idempotency-Key header has a stray quote");
  return given;
}

std::string id_of(const json_fields& body, const route_input& input) {
  const std::optional<change_id> id = optional_id_of(body.text("id"), input);
  if (!id) body.refuse("id", "is required, in the body or as an Idempotency-Key header");
  return id->text();
}

std::optional<change_id> parcel_of(const route_input& input) {
  const boost::json::value* given = input.body.as_object().if_contains("id");
  std::optional<std::string> id = given != nullptr ? text_in(*given) : std::nullopt;
  if (!id && input.idempotency_key) id = unquoted(*input.idempotency_key);
  return id && !fault_in_name(*id) ? id : std::nullopt;
}

std::optional<millis> duration_of(const json_fields& body, std::string_view field) {
  const auto count = body.whole(field);
  return count ? std::optional{millis{*count}} : std::nullopt;
}

void require_no_fields(const route_input& input) {
  const json_fields none{input.body, {}};
}

std::optional<std::vector<quota>> quotas_of(const json_fields& body) {
  const boost::json::object* given = body.object("quotas");
  if (given == nullptr) return std::nullopt;
  std::vector<quota> quotas;
  for (const boost::json::key_value_pair& each : *given) {
    if (each.value().is_null()) continue;
    const std::string_view channel = each.key();
    const json_fields terms{each.value(), {"units", "keep", "borrow", "until"}, "quotas." + excerpt(channel)};
    const units count = terms.required_whole("units");
    quotas.push_back({channel, count, terms.whole("keep").value_or(count),
                      terms.flag("borrow").value_or(true), terms.time("until")});
  }
  return quotas;
}

std::size_t limit_of(const target& url) {
  return static_cast<std::size_t>(url.whole("limit").value_or(page_size_default));
}

millis wait_of(const target& url) {
  return std::min(millis{url.whole("wait_ms").value_or(0)}, event_wait_max);
}

bool flag_of(const target& url, std::string_view parameter) {
  const std::string text = url.one(parameter).value_or("false");
  if (text != "true" && text != "false") reject("{} must be true or false, not {}", parameter, excerpt(text));
  return text == "true";
}

std::optional<stock_concern> concern_of(const target& url) {
  const std::optional<std::string> text = url.one("only");
  if (!text) return std::nullopt;
  if (*text != "low" && *text != "short") reject("only must be low or short, not {}", excerpt(*text));
  return *text == "low" ? stock_concern::low : stock_concern::shortfall;
}

warehouse_name warehouse_of(const json_fields& body) {
  return body.text("warehouse").value_or(std::string{default_warehouse});
}

std::vector<request_line> lines_of(const json_fields& body) {
  const boost::json::array* given = body.array("lines");
  if (given == nullptr) body.refuse("lines", "is required");
  std::vector<request_line> lines;
  lines.reserve(given->size());
  for (const boost::json::value& each : *given) {
    const json_fields line{each, {"sku", "quantity", "warehouse"}, "lines", lines.size()};
    lines.push_back({line.required_text("sku"), line.required_whole("quantity"), line.text("warehouse")});
  }
  return lines;
}

step_lines step_lines_of(const json_fields& body, const route_input& input) {
  return {id_of(body, input), lines_of(body)};
}

std::optional<step_lines> part_of(const json_fields& body, const route_input& input) {
  return body.array("lines") != nullptr ? std::optional{step_lines_of(body, input)} : std::nullopt;
}

bookmark bookmark_of(const target& url, std::string_view parameter) {
  const std::string text = url.one(parameter).value_or("0");
  const std::optional<bookmark> mark = parse_bookmark(text);
  if (!mark) reject("{} must be the next of a page, not {}", parameter, excerpt(text));
  return *mark;
}

sku_name required_sku(const target& url) {
  std::optional<std::string> sku = url.one("sku");
  if (!sku) reject("the parameter sku is required");
  return std::move(*sku);
}

}  // namespace holdfast::http
