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

using listener_handler = routed (*)(const listener_input&);
using route_handler = std::variant<decoder, listener_handler>;

struct route_entry {
  std::string_view method;
  std::vector<std::string_view> path;
  std::vector<std::string_view> parameters;
  access_right needed;
  route_handler handler;
};

/// Removes and returns what comes before `separator`, which is also removed.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

/// `text` is written as in a `command_description`.
route_entry make_route(std::string_view text, access_right needed, route_handler handler) {
  route_entry entry{.method = take_until(text, ' '), .needed = needed, .handler = handler};
  std::string_view path = take_until(text, '?').substr(1);
  while (!path.empty()) entry.path.push_back(take_until(path, '/'));
  while (!text.empty()) entry.parameters.push_back(take_until(text, '&'));
  return entry;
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

std::vector<route_entry> make_routes() {
  std::vector<route_entry> routes;
  for (const auto& [description, decode] : command_routes())
    routes.push_back(make_route(description.route, description.needs, decode));
  routes.insert(routes.end(), {make_route("POST /v1/callbacks/{}", access_right::none, serve_callback),
                               make_route("GET /v1/key", access_right::read, serve_key),
                               make_route("GET /openapi.json", access_right::read, serve_openapi),
                               make_route("GET /readyz", access_right::none, serve_readiness),
                               make_route("GET /healthz", access_right::none, serve_health),
                               make_route("GET /", access_right::none, serve_console_page),
                               make_route("GET /console/{}", access_right::none, serve_console)});
  return routes;
}

const std::vector<route_entry>& all_routes() {
  static const std::vector<route_entry> routes = make_routes();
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

    const access_right needed = is_known ? entry->needed : access_right::read;
    const key_holder* holder = holder_of(incoming, access.keys);
    if (const std::optional<problem> refused = check_right(holder, needed)) return render_problem(*refused);
    if (access.keys.is_empty() && needed != access_right::none) refuse_foreign_pages(incoming, access.host);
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
