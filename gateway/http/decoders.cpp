#include "holdfast/gateway/http/decoders.hpp"

#include <boost/mp11/algorithm.hpp>

#include "holdfast/domain/journal/digest.hpp"
#include "holdfast/gateway/bad_request.hpp"

namespace holdfast::http {
namespace {

/// Every command that has a route needs its own.
template <class Command>
command decode(const route_input& input) = delete;

// Reservations.

template <>
command decode<reserve>(const route_input& input) {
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

template <>
command decode<order>(const route_input& input) {
  return order{input.subject, ttl_of({input.body, {"ttl_ms"}})};
}

template <>
command decode<pay>(const route_input& input) {
  require_no_fields(input);
  return pay{input.subject};
}

template <>
command decode<ship>(const route_input& input) {
  const json_fields body{input.body, {"at", "id", "lines"}};
  return ship{input.subject, body.time("at"), part_of(body, input)};
}

template <>
command decode<cancel>(const route_input& input) {
  const json_fields body{input.body, {"refund", "restock", "id", "lines"}};
  return cancel{input.subject, body.flag("refund").value_or(false), body.flag("restock").value_or(true),
                part_of(body, input)};
}

template <>
command decode<return_goods>(const route_input& input) {
  const json_fields body{input.body, {"id", "lines", "restock", "warehouse"}};
  return return_goods{input.subject, step_lines_of(body, input), body.flag("restock").value_or(true),
                      body.text("warehouse")};
}

template <>
command decode<edit>(const route_input& input) {
  return edit{input.subject, step_lines_of({input.body, {"id", "lines"}}, input)};
}

template <>
command decode<extend>(const route_input& input) {
  return extend{input.subject, millis{json_fields{input.body, {"ttl_ms"}}.required_whole("ttl_ms")}};
}

template <>
command decode<read_reservation>(const route_input& input) {
  return read_reservation{input.subject};
}

template <>
command decode<list_reservations>(const route_input& input) {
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

template <>
command decode<list_holders>(const route_input& input) {
  return list_holders{required_sku(input.url), bookmark_of(input.url, "before"), limit_of(input.url)};
}

// Stock.

template <>
command decode<adjust>(const route_input& input) {
  const json_fields body{input.body, {"id", "sku", "warehouse", "delta", "reason"}};
  return adjust{id_of(body, input), body.required_text("sku"), body.required_whole("delta"),
                warehouse_of(body), body.text("reason")};
}

template <>
command decode<count_stock>(const route_input& input) {
  const json_fields body{input.body, {"id", "sku", "warehouse", "on_hand", "as_of"}};
  return count_stock{id_of(body, input), body.required_text("sku"), body.required_whole("on_hand"),
                     warehouse_of(body), body.time("as_of")};
}

template <>
command decode<count_batch>(const route_input& input) {
  const json_fields body{input.body, {"id", "as_of", "dry_run", "counts"}};
  const std::string id = id_of(body, input);
  const std::optional<instant> as_of = body.time("as_of");
  const boost::json::array* given = body.array("counts");
  if (given == nullptr) body.refuse("counts", "is required");
  count_batch batch{.is_dry_run = body.flag("dry_run").value_or(false)};
  for (const boost::json::value& each : *given) {
    const json_fields count{each, {"sku", "warehouse", "on_hand"}, "counts", batch.counts.size()};
    warehouse_name warehouse = warehouse_of(count);
    batch.counts.push_back({fmt::format("{}:{:016x}", id, checksum_of(warehouse.text())),
                            count.required_text("sku"), count.required_whole("on_hand"), std::move(warehouse),
                            as_of});
  }
  return batch;
}

template <>
command decode<transfer_stock>(const route_input& input) {
  const json_fields body{input.body, {"id", "sku", "from", "to", "quantity"}};
  return transfer_stock{id_of(body, input), body.required_text("sku"), body.required_whole("quantity"),
                        body.required_text("from"), body.required_text("to")};
}

template <>
command decode<move_quota>(const route_input& input) {
  const json_fields body{input.body, {"id", "sku", "warehouse", "from", "to", "quantity"}};
  return move_quota{id_of(body, input), body.required_text("sku"), body.required_whole("quantity"),
                    body.text("from"),  body.text("to"),           warehouse_of(body)};
}

template <>
command decode<set_policy>(const route_input& input) {
  const json_fields body{input.body, {"id", "sku", "warehouse", "safety", "priority", "quotas", "buckets"}};
  return set_policy{.id = id_of(body, input),
                    .sku = body.required_text("sku"),
                    .warehouse = warehouse_of(body),
                    .safety = body.whole("safety"),
                    .priority = body.whole("priority"),
                    .quotas = quotas_of(body),
                    .buckets = body.whole("buckets")};
}

template <>
command decode<list_stock>(const route_input& input) {
  const target& url = input.url;
  const std::vector<std::string> skus = url.all("sku");
  if (skus.size() == 1 && !url.one("search"))
    return read_stock{skus.front(), url.one("warehouse"), url.one("channel")};
  return list_stock{{skus.begin(), skus.end()}, url.one("warehouse"), url.one("channel"),
                    url.one("after"),           limit_of(url),        url.one("search")};
}

template <>
command decode<read_history>(const route_input& input) {
  return read_history{required_sku(input.url), bookmark_of(input.url, "before"), limit_of(input.url)};
}

template <>
command decode<list_shortfalls>(const route_input& input) {
  return list_shortfalls{input.url.one("after"), limit_of(input.url)};
}

template <>
command decode<read_policies>(const route_input& input) {
  return read_policies{required_sku(input.url)};
}

template <>
command decode<read_activity>(const route_input& input) {
  return read_activity{required_sku(input.url)};
}

// Sales.

template <>
command decode<put_sale>(const route_input& input) {
  const json_fields body{input.body, {"sku", "channel", "opens_at", "closes_at", "per_customer"}};
  return put_sale{{input.subject, body.required_text("sku"), body.text("channel"), body.time("opens_at"),
                   body.time("closes_at"), body.whole("per_customer")}};
}

template <>
command decode<delete_sale>(const route_input& input) {
  return delete_sale{input.subject};
}

template <>
command decode<read_sale>(const route_input& input) {
  return read_sale{input.subject};
}

// The journal.

template <>
command decode<list_movements>(const route_input& input) {
  const target& url = input.url;
  return list_movements{url.one("sku"), url.one("reservation"), bookmark_of(url, "after"), limit_of(url)};
}

template <>
command decode<list_events>(const route_input& input) {
  const target& url = input.url;
  return list_events{url.one("after") == "now" ? std::nullopt : std::optional{bookmark_of(url, "after")},
                     limit_of(url), std::min(millis{url.whole("wait_ms").value_or(0)}, event_wait_max)};
}

template <>
command decode<list_subscribers>(const route_input& /*input*/) {
  return list_subscribers{};
}

// The node.

template <>
command decode<reconcile>(const route_input& input) {
  require_no_fields(input);
  return reconcile{};
}

template <>
command decode<read_reconciliation>(const route_input& /*input*/) {
  return read_reconciliation{};
}

template <>
command decode<read_status>(const route_input& /*input*/) {
  return read_status{};
}

template <>
command decode<read_metrics>(const route_input& /*input*/) {
  return read_metrics{};
}

}  // namespace

std::vector<command_route> command_routes() {
  namespace mp11 = boost::mp11;
  std::vector<command_route> routes;
  mp11::mp_for_each<mp11::mp_transform<std::type_identity, command>>(
      [&]<class Command>(std::type_identity<Command>) {
        if constexpr (Command::description.route != no_route)
          routes.push_back({Command::description, decode<Command>});
      });
  return routes;
}

}  // namespace holdfast::http
