#include "holdfast/gateway/http/decoders.hpp"

#include <iomanip>
#include <sstream>

#include "holdfast/gateway/bad_request.hpp"
#include "holdfast/gateway/http/json_fields.hpp"

namespace holdfast::http {
namespace {

/// The body's own id comes first: some clients add a random key to every request.
std::string id_of(const json_fields& body, const route_input& input) {
  if (auto id = body.text("id")) return std::move(*id);
  if (!input.idempotency_key) body.refuse("id", "is required, in the body or as an Idempotency-Key header");
  std::string key{*input.idempotency_key};
  if (key.size() >= 2 && key.starts_with('"') && key.ends_with('"')) {
    std::istringstream header{key};
    header >> std::quoted(key);
    if (!header || header.peek() != EOF) reject("the Idempotency-Key header has a stray quote");
  }
  return key;
}

std::optional<millis> ttl_of(const json_fields& body) {
  const auto count = body.whole("ttl_ms");
  return count ? std::optional{millis{*count}} : std::nullopt;
}

void require_no_fields(const route_input& input) {
  const json_fields none{input.body, {}};
}

std::vector<request_line> lines_of(const json_fields& body) {
  const boost::json::array* given = body.array("lines");
  if (given == nullptr) body.refuse("lines", "is required");
  std::vector<request_line> lines;
  for (const boost::json::value& each : *given) {
    const json_fields line{each, {"sku", "quantity", "warehouse"}, fmt::format("lines[{}]", lines.size())};
    lines.push_back({line.required_text("sku"), line.required_whole("quantity"), line.text("warehouse")});
  }
  return lines;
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

}  // namespace

command decode_reserve(const route_input& input) {
  const json_fields body{input.body, {"id", "lines", "state", "channel", "customer", "ttl_ms"}};
  const std::optional<hold_state> state = parse_state(body.text("state").value_or("ordered"));
  if (!state) body.refuse("state", "must be cart, ordered or paid");
  return reserve{id_of(body, input),   lines_of(body),        *state,
                 body.text("channel"), body.text("customer"), ttl_of(body)};
}

command decode_order(const route_input& input) {
  return order{input.subject, ttl_of({input.body, {"ttl_ms"}})};
}

command decode_pay(const route_input& input) {
  require_no_fields(input);
  return pay{input.subject};
}

command decode_ship(const route_input& input) {
  return ship{input.subject, json_fields{input.body, {"at"}}.time("at")};
}

command decode_cancel(const route_input& input) {
  return cancel{input.subject, json_fields{input.body, {"refund"}}.flag("refund").value_or(false)};
}

command decode_adjustment(const route_input& input) {
  const json_fields body{input.body, {"id", "sku", "warehouse", "delta", "reason"}};
  return adjust{id_of(body, input), body.required_text("sku"), body.required_whole("delta"),
                body.text("warehouse").value_or(std::string{default_warehouse}), body.text("reason")};
}

command decode_policy(const route_input& input) {
  const json_fields body{input.body, {"id", "sku", "warehouse", "safety", "priority", "quotas", "buckets"}};
  return set_policy{.id = id_of(body, input),
                    .sku = body.required_text("sku"),
                    .warehouse = body.text("warehouse").value_or(std::string{default_warehouse}),
                    .safety = body.whole("safety"),
                    .priority = body.whole("priority"),
                    .quotas = quotas_of(body),
                    .buckets = body.whole("buckets")};
}

command decode_sale(const route_input& input) {
  const json_fields body{input.body, {"sku", "channel", "opens_at", "closes_at", "per_customer"}};
  return put_sale{{input.subject, body.required_text("sku"), body.text("channel"), body.time("opens_at"),
                   body.time("closes_at"), body.whole("per_customer")}};
}

command decode_stock_query(const route_input& input) {
  const target& url = input.url;
  const std::vector<std::string> skus = url.all("sku");
  if (skus.size() == 1) return read_stock{skus.front(), url.one("warehouse"), url.one("channel")};
  return list_stock{
      {skus.begin(), skus.end()}, url.one("warehouse"), url.one("channel"), url.one("after"), limit_of(url)};
}

command decode_movements_query(const route_input& input) {
  const target& url = input.url;
  return list_movements{url.one("sku"), url.one("reservation"), url.whole("after").value_or(0),
                        limit_of(url)};
}

command decode_reconcile(const route_input& input) {
  require_no_fields(input);
  return reconcile{};
}

}  // namespace holdfast::http
