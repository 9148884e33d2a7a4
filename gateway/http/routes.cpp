#include "holdfast/gateway/http/routes.hpp"

#include <algorithm>

#include "holdfast/gateway/bad_request.hpp"
#include "holdfast/gateway/http/decoders.hpp"
#include "holdfast/gateway/http/json_parser.hpp"
#include "holdfast/gateway/http/render.hpp"

namespace holdfast::http {
namespace {

constexpr int method_not_allowed = 405;

/// Stands for any one segment.
constexpr std::string_view subject = "{}";

struct route_entry {
  std::string_view method;
  std::vector<std::string_view> path;
  /// Null for the health check, which must not depend on the node.
  command (*decode)(const route_input&);
  std::vector<std::string_view> parameters;
  view shown_as = view::plain;
};

template <class Command>
command by_name(const route_input& input) {
  return Command{input.subject};
}

template <class Command>
command plain(const route_input& /*input*/) {
  return Command{};
}

const std::vector<route_entry>& all_routes() {
  static const std::vector<route_entry> routes{
      {"POST", {"v1", "reservations"}, decode_reserve},
      {"GET", {"v1", "reservations", subject}, by_name<read_reservation>},
      {"POST", {"v1", "reservations", subject, "order"}, decode_order},
      {"POST", {"v1", "reservations", subject, "pay"}, decode_pay},
      {"POST", {"v1", "reservations", subject, "ship"}, decode_ship},
      {"POST", {"v1", "reservations", subject, "cancel"}, decode_cancel},
      {"POST", {"v1", "reservations", subject, "return"}, decode_return},
      {"POST", {"v1", "reservations", subject, "edit"}, decode_edit},
      {"POST", {"v1", "reservations", subject, "extend"}, decode_extend},
      {"GET",
       {"v1", "reservations"},
       decode_reservations_query,
       {"sku", "customer", "state", "after", "limit"}},
      {"GET", {"v1", "stock"}, decode_stock_query, {"sku", "warehouse", "channel", "after", "limit"}},
      {"POST", {"v1", "stock", "adjustments"}, decode_adjustment},
      {"POST", {"v1", "stock", "policies"}, decode_policy},
      {"GET", {"v1", "stock", "policies"}, decode_policies_query, {"sku"}},
      {"POST", {"v1", "stock", "counts"}, decode_count},
      {"POST", {"v1", "stock", "count-batches"}, decode_count_batch},
      {"POST", {"v1", "stock", "transfers"}, decode_transfer},
      {"POST", {"v1", "stock", "quota-moves"}, decode_quota_move},
      {"GET", {"v1", "stock", "shortfalls"}, decode_shortfalls_query, {"after", "limit"}},
      {"GET", {"v1", "stock", "history"}, decode_history_query, {"sku", "before", "limit"}},
      {"GET", {"v1", "stock", "holders"}, decode_holders_query, {"sku", "before", "limit"}},
      {"PUT", {"v1", "sales", subject}, decode_sale},
      {"GET", {"v1", "sales", subject}, by_name<read_sale>},
      {"DELETE", {"v1", "sales", subject}, by_name<delete_sale>},
      {"GET", {"v1", "movements"}, decode_movements_query, {"sku", "reservation", "after", "limit"}},
      {"POST", {"v1", "reconciliation"}, decode_reconcile},
      {"GET", {"v1", "reconciliation"}, plain<read_reconciliation>},
      {"GET", {"v1", "cluster"}, plain<read_status>},
      {"GET", {"readyz"}, plain<read_status>, {}, view::readiness},
      {"GET", {"healthz"}, nullptr},
  };
  return routes;
}

bool matches(const route_entry& entry, const target& url) {
  return std::ranges::equal(entry.path, url.segments(),
                            [](std::string_view expected, const std::string& given) {
                              return expected == subject || expected == given;
                            });
}

std::variant<response, node_call> follow(const route_entry& entry, const target& url,
                                         const request& incoming) {
  if (entry.decode == nullptr) return response{.body = "{\"status\":\"alive\"}\n"};
  url.allow(entry.parameters);

  const bool has_body = incoming.body.find_first_not_of(" \t\r\n") != std::string_view::npos;
  boost::json::value body = has_body ? parse_json(incoming.body) : nullptr;
  if (body.is_null()) body.emplace_object();

  const auto slot = static_cast<std::size_t>(std::ranges::find(entry.path, subject) - entry.path.begin());
  const std::string_view named = slot < entry.path.size() ? url.segments()[slot] : std::string_view{};
  return node_call{entry.decode({url, named, body, incoming.idempotency_key}), entry.shown_as};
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

std::variant<response, node_call> route(const request& incoming) {
  try {
    const target url{incoming.target};
    const std::string_view method = incoming.method == "HEAD" ? "GET" : incoming.method;
    for (const route_entry& entry : all_routes()) {
      if (entry.method == method && matches(entry, url)) return follow(entry, url, incoming);
    }
    return refuse_route(url, incoming);
  } catch (const bad_request& wrong) {
    return render_problem(wrong.refused);
  }
}

}  // namespace holdfast::http
