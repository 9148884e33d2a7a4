#include "holdfast/gateway/http/routes.hpp"

#include <algorithm>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "holdfast/gateway/bad_request.hpp"
#include "holdfast/gateway/http/browser_guard.hpp"
#include "holdfast/gateway/http/callbacks.hpp"
#include "holdfast/gateway/http/decoders.hpp"
#include "holdfast/gateway/http/json_parser.hpp"
#include "holdfast/gateway/http/pages.hpp"
#include "holdfast/gateway/http/render.hpp"

namespace holdfast::http {
namespace {

constexpr int method_not_allowed = 405;
constexpr int unsupported_media_type = 415;

/// Stands for any one segment.
constexpr std::string_view subject = "{}";

/// What a route that is no plain command has to work with.
struct listener_input {
  const request& incoming;
  std::string_view subject;
  const credentials& access;
  const key_holder* holder;
};

using decoder = command (*)(const route_input&);
using listener_handler = routed (*)(const listener_input&);

struct route_entry {
  std::string_view method;
  std::vector<std::string_view> path;
  right needed;
  std::variant<decoder, listener_handler> handler;
  std::vector<std::string_view> parameters;
};

template <class Command>
command by_name(const route_input& input) {
  return Command{input.subject};
}

template <class Command>
command plain(const route_input& /*input*/) {
  return Command{};
}

/// It must not depend on the node.
routed serve_health(const listener_input& /*input*/) {
  return response{.body = "{\"status\":\"alive\"}\n"};
}

routed serve_readiness(const listener_input& /*input*/) {
  return node_call{read_status{}, view::readiness};
}

routed serve_key(const listener_input& input) {
  return render_key(*input.holder);
}

routed serve_console(const listener_input& input) {
  return console_file(input.subject);
}

routed serve_console_page(const listener_input& /*input*/) {
  return console_page();
}

routed serve_openapi(const listener_input& /*input*/) {
  return openapi_document();
}

routed serve_callback(const listener_input& input) {
  return decode_callback(input.incoming, input.subject, input.access.callbacks);
}

const std::vector<route_entry>& all_routes() {
  using enum right;
  static const std::vector<route_entry> routes{
      {"POST", {"v1", "reservations"}, sell, decode_reserve},
      {"GET", {"v1", "reservations", subject}, read, by_name<read_reservation>},
      {"POST", {"v1", "reservations", subject, "order"}, sell, decode_order},
      {"POST", {"v1", "reservations", subject, "pay"}, sell, decode_pay},
      {"POST", {"v1", "reservations", subject, "ship"}, fulfil, decode_ship},
      {"POST", {"v1", "reservations", subject, "cancel"}, sell, decode_cancel},
      {"POST", {"v1", "reservations", subject, "return"}, fulfil, decode_return},
      {"POST", {"v1", "reservations", subject, "edit"}, sell, decode_edit},
      {"POST", {"v1", "reservations", subject, "extend"}, sell, decode_extend},
      {"GET",
       {"v1", "reservations"},
       read,
       decode_reservations_query,
       {"sku", "customer", "state", "after", "limit"}},
      {"GET",
       {"v1", "stock"},
       read,
       decode_stock_query,
       {"sku", "search", "warehouse", "channel", "after", "limit"}},
      {"POST", {"v1", "stock", "adjustments"}, keep_stock, decode_adjustment},
      {"POST", {"v1", "stock", "policies"}, administer, decode_policy},
      {"GET", {"v1", "stock", "policies"}, read, decode_policies_query, {"sku"}},
      {"POST", {"v1", "stock", "counts"}, keep_stock, decode_count},
      {"POST", {"v1", "stock", "count-batches"}, keep_stock, decode_count_batch},
      {"POST", {"v1", "stock", "transfers"}, keep_stock, decode_transfer},
      {"POST", {"v1", "stock", "quota-moves"}, administer, decode_quota_move},
      {"GET", {"v1", "stock", "shortfalls"}, read, decode_shortfalls_query, {"after", "limit"}},
      {"GET", {"v1", "stock", "history"}, read, decode_history_query, {"sku", "before", "limit"}},
      {"GET", {"v1", "stock", "holders"}, read, decode_holders_query, {"sku", "before", "limit"}},
      {"GET", {"v1", "stock", "activity"}, read, decode_activity_query, {"sku"}},
      {"PUT", {"v1", "sales", subject}, administer, decode_sale},
      {"GET", {"v1", "sales", subject}, read, by_name<read_sale>},
      {"DELETE", {"v1", "sales", subject}, administer, by_name<delete_sale>},
      {"GET", {"v1", "movements"}, read, decode_movements_query, {"sku", "reservation", "after", "limit"}},
      {"GET", {"v1", "events"}, read, decode_events_query, {"after", "limit", "wait_ms"}},
      {"GET", {"v1", "subscribers"}, read, plain<list_subscribers>},
      {"POST", {"v1", "callbacks", subject}, none, serve_callback},
      {"POST", {"v1", "reconciliation"}, administer, decode_reconcile},
      {"GET", {"v1", "reconciliation"}, read, plain<read_reconciliation>},
      {"GET", {"v1", "cluster"}, read, plain<read_status>},
      {"GET", {"v1", "key"}, read, serve_key},
      {"GET", {"metrics"}, read, plain<read_metrics>},
      {"GET", {"openapi.json"}, read, serve_openapi},
      {"GET", {"readyz"}, none, serve_readiness},
      {"GET", {"healthz"}, none, serve_health},
      {"GET", {}, none, serve_console_page},
      {"GET", {"console", subject}, none, serve_console},
  };
  return routes;
}

bool matches(const route_entry& entry, const target& url) {
  return std::ranges::equal(entry.path, url.segments(),
                            [](std::string_view expected, const std::string& given) {
                              return expected == subject || expected == given;
                            });
}

routed follow(const route_entry& entry, const target& url, const listener_input& input) {
  if (const auto* serve = std::get_if<listener_handler>(&entry.handler)) return (*serve)(input);
  url.allow(entry.parameters);

  const request& incoming = input.incoming;
  const bool has_body = incoming.body.find_first_not_of(" \t\r\n") != std::string_view::npos;
  if (has_body && !is_json(incoming.content_type)) {
    return render_problem(
        refusal(problem_code::invalid, "a body needs the header Content-Type: application/json"),
        unsupported_media_type);
  }
  boost::json::value body = has_body ? parse_json(incoming.body) : nullptr;
  if (body.is_null()) body.emplace_object();
  return node_call{
      .request = std::get<decoder>(entry.handler)({url, input.subject, body, incoming.idempotency_key}),
      .by = input.holder->who};
}

std::string_view subject_in(const route_entry& entry, const target& url) {
  const auto slot = static_cast<std::size_t>(std::ranges::find(entry.path, subject) - entry.path.begin());
  return slot < entry.path.size() ? url.segments()[slot] : std::string_view{};
}

const key_holder* holder_of(const request& incoming, const keyring& keys) {
  constexpr std::string_view scheme = "Bearer ";
  if (keys.is_empty() || !boost::istarts_with(incoming.authorization.value_or(""), scheme))
    return keys.find("");
  return keys.find(hash_of_key(boost::trim_copy(std::string{incoming.authorization->substr(scheme.size())})));
}

response refuse_route(const target& url, const request& incoming) {
  std::vector<std::string_view> allowed;
  for (const route_entry& entry : all_routes()) {
    if (matches(entry, url)) allowed.push_back(entry.method);
  }
  if (allowed.empty()) {
    return render_problem(refusal(problem_code::not_found, "there is no route {}", excerpt(incoming.target)));
  }
  const std::string methods = fmt::format("{}", fmt::join(allowed, ", "));
  response refused = render_problem(
      refusal(problem_code::invalid, "this route takes {}, not {}", methods, excerpt(incoming.method)),
      method_not_allowed);
  refused.headers.emplace_back("Allow", methods);
  return refused;
}

}  // namespace

routed route(const request& incoming, const credentials& access) {
  try {
    const target url{incoming.target};
    const std::string_view method = incoming.method == "HEAD" ? "GET" : incoming.method;
    const auto entry = std::ranges::find_if(
        all_routes(), [&](const route_entry& each) { return each.method == method && matches(each, url); });
    const bool is_known = entry != all_routes().end();

    const right needed = is_known ? entry->needed : right::read;
    const key_holder* holder = holder_of(incoming, access.keys);
    if (const std::optional<problem> refused = check_right(holder, needed)) return render_problem(*refused);
    if (access.keys.is_empty() && needed != right::none) refuse_foreign_pages(incoming, access.host);
    if (!is_known) return refuse_route(url, incoming);
    return follow(*entry, url, {incoming, subject_in(*entry, url), access, holder});
  } catch (const bad_request& wrong) {
    return render_problem(wrong.refused);
  }
}

std::vector<std::string> list_routes() {
  std::vector<std::string> names;
  for (const route_entry& entry : all_routes())
    names.push_back(fmt::format("{} /{}", entry.method, fmt::join(entry.path, "/")));
  return names;
}

}  // namespace holdfast::http
