#include "holdfast/gateway/http/render.hpp"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "holdfast/formats/json.hpp"

namespace holdfast::http {
namespace {

namespace json = boost::json;

constexpr int created_status = 201;
constexpr int accepted_status = 202;

response with_text(std::string body) {
  return {.body = std::move(body) + '\n'};
}

response with_body(const json::object& body) {
  return with_text(json::serialize(body));
}

response render_readiness(const node_status& status) {
  if (status.ready) return with_body({{"status", "ready"}});
  return render_problem(
      refusal(problem_code::busy,
              "the node is starting, stopping, cut off from its peers, or cannot write its ledger"));
}

}  // namespace

response render(const answer& reply, view shown_as) {
  if (const auto* refused = std::get_if<problem>(&reply)) {
    // Stripe would only send it again for days. The shop learns of the refund by its event.
    if (shown_as == view::stripe_payment && refused->code == problem_code::refund_due)
      return render_acknowledgement(to_text(refused->code), refused->detail);
    return render_problem(*refused);
  }
  if (shown_as == view::readiness) return render_readiness(std::get<node_status>(reply));
  if (const auto* metrics = std::get_if<metrics_text>(&reply))
    return {.content_type = "text/plain; version=0.0.4; charset=utf-8", .body = metrics->text};

  response made = with_text(to_json(reply));
  if (const auto* result = std::get_if<receipt>(&reply); result != nullptr && result->created) {
    made.status = created_status;
    made.headers.emplace_back(
        "Location",
        "/v1/reservations/" + boost::urls::encode(result->hold.id.text(), boost::urls::unreserved_chars));
  }
  return made;
}

response render_problem(const problem& refused, std::optional<int> status) {
  const int code = status.value_or(status_of(refused.code));
  response made = with_text(to_json(refused, code));
  made.status = code;
  made.content_type = "application/problem+json";
  made.refused = refused.code;
  if (refused.code == problem_code::unauthorized) made.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (refused.code == problem_code::rate_limited || refused.code == problem_code::busy ||
      refused.code == problem_code::unknown_outcome) {
    const auto wait =
        std::max(std::chrono::ceil<std::chrono::seconds>(refused.retry_after), std::chrono::seconds{1});
    made.headers.emplace_back("Retry-After", std::to_string(wait.count()));
  }
  return made;
}

response render_acknowledgement(std::string_view outcome, std::string_view detail) {
  response made = with_body({{"outcome", outcome}, {"detail", detail}});
  made.status = accepted_status;
  return made;
}

response render_key(const key_holder& holder) {
  json::object body{{"name", nullptr}, {"role", key_role_names.text_of(holder.role)}, {"channel", nullptr}};
  if (holder.who) body["name"] = holder.who->name.text();
  if (holder.who && holder.who->channel) body["channel"] = holder.who->channel->text();
  return with_body(body);
}

}  // namespace holdfast::http
