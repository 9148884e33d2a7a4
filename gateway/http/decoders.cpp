#include "holdfast/gateway/http/decoders.hpp"

#include <iomanip>
#include <sstream>

#include "holdfast/domain/journal/digest.hpp"
#include "holdfast/formats/cursors.hpp"
#include "holdfast/gateway/bad_request.hpp"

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

warehouse_name warehouse_of(const json_fields& body) {
  return body.text("warehouse").value_or(std::string{default_warehouse});
}

step_lines step_lines_of(const json_fields& body, const route_input& input) {
  return {id_of(body, input), lines_of(body)};
}

std::optional<step_lines> part_of(const json_fields& body, const route_input& input) {
  return body.array("lines") != nullptr ? std::optional{step_lines_of(body, input)} : std::nullopt;
}

/// A page's `next`, or a bare position.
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

}  // namespace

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

command decode_reserve(const route_input& input) {
  const json_fields body{input.body,
                         {"id", "lines", "state", "channel", "customer", "ttl_ms", "already_sold"}};
  const std::optional<hold_state> state = parse_state(body.text("state").value_or("ordered"));
  if (!state) body.refuse("state", "must be cart, ordered or paid");
  return reserve{id_of(body, input),
                 lines_of(body),
                 *state,
                 body.text("channel"),
                 body.text("customer"),
                 ttl_of(body),
                 body.flag("already_sold").value_or(false)};
}

command decode_order(const route_input& input) {
  return order{input.subject, ttl_of({input.body, {"ttl_ms"}})};
}

command decode_pay(const route_input& input) {
  require_no_fields(input);
  return pay{input.subject};
}

command decode_ship(const route_input& input) {
  const json_fields body{input.body, {"at", "id", "lines"}};
  return ship{input.subject, body.time("at"), part_of(body, input)};
}

command decode_cancel(const route_input& input) {
  const json_fields body{input.body, {"refund", "restock", "id", "lines"}};
  return cancel{input.subject, body.flag("refund").value_or(false), body.flag("restock").value_or(true),
                part_of(body, input)};
}

command decode_return(const route_input& input) {
  const json_fields body{input.body, {"id", "lines", "restock", "warehouse"}};
  return return_goods{input.subject, step_lines_of(body, input), body.flag("restock").value_or(true),
                      body.text("warehouse")};
}

command decode_edit(const route_input& input) {
  return edit{input.subject, step_lines_of({input.body, {"id", "lines"}}, input)};
}

command decode_extend(const route_input& input) {
  return extend{input.subject, millis{json_fields{input.body, {"ttl_ms"}}.required_whole("ttl_ms")}};
}

command decode_count(const route_input& input) {
  const json_fields body{input.body, {"id", "sku", "warehouse", "on_hand", "as_of"}};
  return count_stock{id_of(body, input), body.required_text("sku"), body.required_whole("on_hand"),
                     warehouse_of(body), body.time("as_of")};
}

command decode_count_batch(const route_input& input) {
  const json_fields body{input.body, {"id", "as_of", "dry_run", "counts"}};
  const std::string id = id_of(body, input);
  const std::optional<instant> as_of = body.time("as_of");
  const boost::json::array* given = body.array("counts");
  if (given == nullptr) body.refuse("counts", "is required");
  count_batch batch{.is_dry_run = body.flag("dry_run").value_or(false)};
  for (const boost::json::value& each : *given) {
    const json_fields count{
        each, {"sku", "warehouse", "on_hand"}, fmt::format("counts[{}]", batch.counts.size())};
    warehouse_name warehouse = warehouse_of(count);
    batch.counts.push_back({fmt::format("{}:{:016x}", id, checksum_of(warehouse.text())),
                            count.required_text("sku"), count.required_whole("on_hand"), std::move(warehouse),
                            as_of});
  }
  return batch;
}

command decode_transfer(const route_input& input) {
  const json_fields body{input.body, {"id", "sku", "from", "to", "quantity"}};
  return transfer_stock{id_of(body, input), body.required_text("sku"), body.required_whole("quantity"),
                        body.required_text("from"), body.required_text("to")};
}

command decode_quota_move(const route_input& input) {
  const json_fields body{input.body, {"id", "sku", "warehouse", "from", "to", "quantity"}};
  return move_quota{id_of(body, input), body.required_text("sku"), body.required_whole("quantity"),
                    body.text("from"),  body.text("to"),           warehouse_of(body)};
}

command decode_adjustment(const route_input& input) {
  const json_fields body{input.body, {"id", "sku", "warehouse", "delta", "reason"}};
  return adjust{id_of(body, input), body.required_text("sku"), body.required_whole("delta"),
                warehouse_of(body), body.text("reason")};
}

command decode_policy(const route_input& input) {
  const json_fields body{input.body, {"id", "sku", "warehouse", "safety", "priority", "quotas", "buckets"}};
  return set_policy{.id = id_of(body, input),
                    .sku = body.required_text("sku"),
                    .warehouse = warehouse_of(body),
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
  if (skus.size() == 1 && !url.one("search"))
    return read_stock{skus.front(), url.one("warehouse"), url.one("channel")};
  return list_stock{{skus.begin(), skus.end()}, url.one("warehouse"), url.one("channel"),
                    url.one("after"),           limit_of(url),        url.one("search")};
}

command decode_movements_query(const route_input& input) {
  const target& url = input.url;
  return list_movements{url.one("sku"), url.one("reservation"), bookmark_of(url, "after"), limit_of(url)};
}

command decode_reservations_query(const route_input& input) {
  const target& url = input.url;
  list_reservations query{url.one("sku"), url.one("customer"), {}, bookmark_of(url, "after"), limit_of(url)};
  for (const std::string& text : url.all("state")) {
    const std::optional<hold_state> state = parse_state(text);
    if (!state) {
      reject("state must be cart, ordered, paid, shipped, expired, cancelled or refund_due, not {}",
             excerpt(text));
    }
    query.states.push_back(*state);
  }
  return query;
}

command decode_holders_query(const route_input& input) {
  return list_holders{required_sku(input.url), bookmark_of(input.url, "before"), limit_of(input.url)};
}

command decode_history_query(const route_input& input) {
  return read_history{required_sku(input.url), bookmark_of(input.url, "before"), limit_of(input.url)};
}

command decode_shortfalls_query(const route_input& input) {
  return list_shortfalls{input.url.one("after"), limit_of(input.url)};
}

command decode_policies_query(const route_input& input) {
  return read_policies{required_sku(input.url)};
}

command decode_activity_query(const route_input& input) {
  return read_activity{required_sku(input.url)};
}

command decode_events_query(const route_input& input) {
  const target& url = input.url;
  return list_events{url.one("after") == "now" ? std::nullopt : std::optional{bookmark_of(url, "after")},
                     limit_of(url), std::min(millis{url.whole("wait_ms").value_or(0)}, event_wait_max)};
}

command decode_reconcile(const route_input& input) {
  require_no_fields(input);
  return reconcile{};
}

}  // namespace holdfast::http
