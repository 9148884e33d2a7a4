#include "holdfast/gateway/http/decoders.hpp"

#include <boost/mp11/algorithm.hpp>

#include "holdfast/base/numbers.hpp"
#include "holdfast/domain/journal/digest.hpp"
#include "holdfast/formats/cursors.hpp"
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
                         {"id", "lines", "state", "channel", "customer", "ttl_ms", "already_sold",
                          "warehouses", "one_warehouse", "preorder", "wait_ms"}};
  const std::optional<hold_state> state = parse_state(body.text("state").value_or("ordered"));
  if (!state) body.refuse("state", "must be cart, ordered or paid");
  return reserve{id_of(body, input),
                 lines_of(body),
                 *state,
                 body.text("channel"),
                 body.text("customer"),
                 ttl_of(body),
                 body.flag("already_sold").value_or(false),
                 some_names_of<warehouse_name>(body, "warehouses"),
                 body.flag("one_warehouse").value_or(false),
                 body.flag("preorder").value_or(false),
                 duration_of(body, "wait_ms")};
}

template <>
command decode<put_cart>(const route_input& input) {
  const json_fields body{input.body,
                         {"revision", "lines", "channel", "customer", "ttl_ms", "warehouses", "one_warehouse",
                          "preorder", "reopen"}};
  return put_cart{input.subject,
                  body.required_whole("revision"),
                  lines_of(body),
                  body.text("channel"),
                  body.text("customer"),
                  ttl_of(body),
                  names_of<warehouse_name>(body, "warehouses"),
                  body.flag("one_warehouse"),
                  body.flag("preorder"),
                  body.flag("reopen").value_or(false)};
}

template <>
command decode<order>(const route_input& input) {
  const json_fields body{input.body, {"ttl_ms", "revision"}};
  return order{input.subject, ttl_of(body), body.whole("revision")};
}

template <>
command decode<pay>(const route_input& input) {
  require_no_fields(input);
  return pay{input.subject};
}

template <>
command decode<ship>(const route_input& input) {
  const json_fields body{input.body, {"at", "id", "lines"}};
  ship request{input.subject, body.time("at"), part_of(body, input)};
  if (!request.part) request.parcel = parcel_of(input);
  return request;
}

template <>
command decode<unship>(const route_input& input) {
  const json_fields body{input.body, {"id", "lines"}};
  std::optional<step_lines> part = part_of(body, input);
  if (part && part->lines.empty()) body.refuse("lines", "must have at least one line, or be left out");
  return unship{input.subject, part ? std::move(*part) : step_lines{id_of(body, input)}};
}

template <>
command decode<cancel>(const route_input& input) {
  const json_fields body{input.body, {"refund", "restock", "id", "lines", "at"}};
  return cancel{input.subject, body.flag("refund").value_or(false), body.flag("restock").value_or(true),
                part_of(body, input), body.time("at")};
}

template <>
command decode<return_goods>(const route_input& input) {
  const json_fields body{input.body, {"id", "lines", "restock", "warehouse", "at"}};
  return return_goods{input.subject, step_lines_of(body, input), body.flag("restock").value_or(true),
                      body.text("warehouse"), body.time("at")};
}

template <>
command decode<edit>(const route_input& input) {
  const json_fields body{input.body, {"id", "lines", "reopen"}};
  return edit{input.subject, step_lines_of(body, input), body.flag("reopen").value_or(false)};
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
  list_reservations query{url.one("sku"),
                          url.one("customer"),
                          {},
                          bookmark_of(url, "after"),
                          limit_of(url),
                          url.one("warehouse"),
                          url.one("channel"),
                          flag_of(url, "newest_first")};
  for (const std::string& text : url.all("state")) {
    const std::optional<hold_state> state = parse_state(text);
    if (!state) {
      reject("state must be cart, ordered, paid, shipped, expired, cancelled, refund_due or waiting, not {}",
             excerpt(text));
    }
    query.states.push_back(*state);
  }
  return query;
}

template <>
command decode<list_reservation_events>(const route_input& input) {
  return list_reservation_events{input.subject, bookmark_of(input.url, "after"), limit_of(input.url)};
}

template <>
command decode<list_holders>(const route_input& input) {
  return list_holders{required_sku(input.url), bookmark_of(input.url, "before"), limit_of(input.url)};
}

// Stock.

template <>
command decode<adjust>(const route_input& input) {
  const json_fields body{input.body, {"id", "sku", "warehouse", "delta", "reason", "at", "delivery"}};
  return adjust{id_of(body, input),   body.required_text("sku"), body.required_whole("delta"),
                warehouse_of(body),   body.text("reason"),       body.time("at"),
                body.text("delivery")};
}

template <>
command decode<set_delivery>(const route_input& input) {
  const json_fields body{input.body, {"id", "sku", "warehouse", "delivery", "quantity", "expected_at"}};
  return set_delivery{id_of(body, input),
                      body.required_text("sku"),
                      body.required_text("delivery"),
                      body.required_whole("quantity"),
                      warehouse_of(body),
                      body.time("expected_at")};
}

template <>
command decode<list_deliveries>(const route_input& input) {
  return list_deliveries{input.url.one("sku"), input.url.one("after"), limit_of(input.url),
                         flag_of(input.url, "overdue")};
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
  const json_fields body{input.body, {"id", "sku", "from", "to", "quantity", "at"}};
  return transfer_stock{
      id_of(body, input),         body.required_text("sku"), body.required_whole("quantity"),
      body.required_text("from"), body.required_text("to"),  body.time("at")};
}

template <>
command decode<move_quota>(const route_input& input) {
  const json_fields body{input.body, {"id", "sku", "warehouse", "from", "to", "quantity"}};
  return move_quota{id_of(body, input), body.required_text("sku"), body.required_whole("quantity"),
                    body.text("from"),  body.text("to"),           warehouse_of(body)};
}

template <>
command decode<set_policy>(const route_input& input) {
  const json_fields body{input.body,
                         {"id", "sku", "warehouse", "safety", "priority", "quotas", "buckets", "low_at"}};
  return set_policy{.id = id_of(body, input),
                    .sku = body.required_text("sku"),
                    .warehouse = warehouse_of(body),
                    .safety = body.whole("safety"),
                    .priority = body.whole("priority"),
                    .quotas = quotas_of(body),
                    .buckets = body.whole("buckets"),
                    .low_at = body.whole("low_at")};
}

template <>
command decode<list_stock>(const route_input& input) {
  const target& url = input.url;
  std::vector<sku_name> skus = names_of<sku_name>(url, "sku");
  std::vector<warehouse_name> warehouses = names_of<warehouse_name>(url, "warehouse");
  const std::optional<stock_concern> only = concern_of(url);
  if (skus.size() == 1 && !url.one("search") && !only)
    return read_stock{std::move(skus.front()), {}, url.one("channel"), std::move(warehouses)};
  return list_stock{
      std::move(skus),       {},  url.one("channel"), url.one("after"), limit_of(url), url.one("search"),
      std::move(warehouses), only};
}

template <>
command decode<read_availability>(const route_input& input) {
  const target& url = input.url;
  return read_availability{names_of<sku_name>(url, "sku"), url.one("channel"),
                           names_of<warehouse_name>(url, "warehouse"), flag_of(url, "preorder")};
}

template <>
command decode<list_availability_changes>(const route_input& input) {
  const target& url = input.url;
  const std::optional<std::string> after = url.one("after");
  const std::optional<availability_cursor> cursor =
      after ? parse_availability_cursor(*after) : availability_cursor{};
  if (!cursor) reject("after must be the next of a page of this feed, not {}", excerpt(after.value()));
  return list_availability_changes{url.one("channel"), names_of<warehouse_name>(url, "warehouse"), *cursor,
                                   limit_of(url), wait_of(url)};
}

template <>
command decode<read_history>(const route_input& input) {
  return read_history{required_sku(input.url), bookmark_of(input.url, "before"), limit_of(input.url),
                      flag_of(input.url, "calls")};
}

template <>
command decode<list_shortfalls>(const route_input& input) {
  return list_shortfalls{input.url.one("after"), limit_of(input.url), input.url.one("sku")};
}

template <>
command decode<read_policies>(const route_input& input) {
  return read_policies{required_sku(input.url)};
}

template <>
command decode<read_activity>(const route_input& input) {
  const std::vector<sku_name> skus = names_of<sku_name>(input.url, "sku");
  if (skus.empty()) return read_activity{required_sku(input.url)};
  return read_activity{skus.front(), {skus.begin() + 1, skus.end()}};
}

// Definitions.

template <class Deletion>
command decode_deletion(const route_input& input) {
  return Deletion{input.subject, optional_id_of(input.url.one("id"), input)};
}

template <>
command decode<put_warehouse>(const route_input& input) {
  const json_fields body{input.body, {"id", "sells", "channels", "priority"}};
  return put_warehouse{{input.subject, body.flag("sells").value_or(true),
                        names_of<channel_name>(body, "channels"), body.whole("priority")},
                       optional_id_of(body.text("id"), input)};
}

template <>
command decode<delete_warehouse>(const route_input& input) {
  return decode_deletion<delete_warehouse>(input);
}

template <>
command decode<read_warehouse>(const route_input& input) {
  return read_warehouse{input.subject};
}

template <>
command decode<list_warehouses>(const route_input& input) {
  return list_warehouses{input.url.one("after"), limit_of(input.url)};
}

template <>
command decode<put_kit>(const route_input& input) {
  const json_fields body{input.body, {"id", "components"}};
  const boost::json::array* given = body.array("components");
  if (given == nullptr) body.refuse("components", "is required");
  put_kit request{{input.subject}, optional_id_of(body.text("id"), input)};
  for (const boost::json::value& each : *given) {
    const json_fields part{each, {"sku", "quantity"}, "components", request.rules.components.size()};
    request.rules.components.push_back({part.required_text("sku"), part.required_whole("quantity")});
  }
  return request;
}

template <>
command decode<delete_kit>(const route_input& input) {
  return decode_deletion<delete_kit>(input);
}

template <>
command decode<read_kit>(const route_input& input) {
  return read_kit{input.subject};
}

template <>
command decode<list_kits>(const route_input& input) {
  return list_kits{input.url.one("after"), limit_of(input.url)};
}

template <>
command decode<put_sale>(const route_input& input) {
  const json_fields body{
      input.body, {"id", "sku", "skus", "channel", "opens_at", "closes_at", "windows", "per_customer"}};
  sale rules{.name = input.subject,
             .channel = body.text("channel"),
             .opens_at = body.time("opens_at"),
             .closes_at = body.time("closes_at"),
             .per_customer = body.whole("per_customer"),
             .skus = some_names_of<sku_name>(body, "skus")};
  rules.sku = rules.skus.empty() ? body.required_text("sku") : body.text("sku").value_or("");
  if (const boost::json::array* given = body.array("windows")) {
    if (given->empty()) body.refuse("windows", "must have at least one, or be left out");
    for (const boost::json::value& each : *given) {
      const json_fields window{each, {"opens_at", "closes_at"}, "windows", rules.windows.size()};
      rules.windows.push_back({window.time("opens_at"), window.time("closes_at")});
    }
  }
  return put_sale{std::move(rules), optional_id_of(body.text("id"), input)};
}

template <>
command decode<delete_sale>(const route_input& input) {
  return decode_deletion<delete_sale>(input);
}

template <>
command decode<list_sales>(const route_input& input) {
  return list_sales{input.url.one("after"), limit_of(input.url)};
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
                     limit_of(url), wait_of(url), url.one("subject_prefix")};
}

template <>
command decode<list_subscribers>(const route_input& /*input*/) {
  return list_subscribers{};
}

// The archive.

template <>
command decode<read_archive>(const route_input& /*input*/) {
  return read_archive{};
}

template <>
command decode<close_books>(const route_input& input) {
  const json_fields body{input.body, {"before"}};
  const std::optional<instant> before = body.time("before");
  if (!before) body.refuse("before", "is required");
  return close_books{*before};
}

template <>
command decode<read_slice>(const route_input& input) {
  return read_slice{bookmark_of(input.url, "after").entry};
}

template <>
command decode<remove_slice>(const route_input& input) {
  const json_fields body{input.body, {"until", "checksum"}};
  const auto checksum = parse_number<std::uint64_t>(body.text("checksum").value_or("0"));
  if (!checksum) body.refuse("checksum", "must be the digits of a slice's checksum");
  return remove_slice{body.required_whole("until"), *checksum};
}

template <>
command decode<list_balances>(const route_input& input) {
  return list_balances{input.url.one("sku"), input.url.one("after"), limit_of(input.url)};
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
