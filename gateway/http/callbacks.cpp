#include "holdfast/gateway/http/callbacks.hpp"

#include <algorithm>
#include <ctime>

#include "holdfast/base/numbers.hpp"
#include "holdfast/gateway/bad_request.hpp"
#include "holdfast/gateway/http/json_fields.hpp"
#include "holdfast/gateway/http/json_parser.hpp"
#include "holdfast/gateway/http/route_input.hpp"

namespace holdfast::http {
namespace {

constexpr std::int64_t tolerance_seconds = 300;

[[noreturn]] void refuse_notice(problem_code code, std::string cause) {
  throw bad_request{{code, std::move(cause)}};
}

const callback_settings& find_signer(const request& incoming, std::string_view name,
                                     const std::vector<callback_settings>& callbacks) {
  const auto timestamp = parse_number<std::int64_t>(incoming.webhook_timestamp.value_or(""));
  if (!incoming.webhook_id || !timestamp || !incoming.webhook_signature) {
    refuse_notice(
        problem_code::unauthorized,
        "a notice needs the headers webhook-id, webhook-timestamp (in seconds) and webhook-signature");
  }
  const auto named = std::ranges::find(callbacks, name, &callback_settings::name);
  if (named == callbacks.end() || !named->secret.has_signed(*incoming.webhook_id, *timestamp, incoming.body,
                                                            *incoming.webhook_signature)) {
    refuse_notice(problem_code::unauthorized, "the signature is wrong, or there is no such callback");
  }
  const std::int64_t now = std::time(nullptr);
  if (*timestamp < now - tolerance_seconds || *timestamp > now + tolerance_seconds) {
    refuse_notice(
        problem_code::unauthorized,
        fmt::format("webhook-timestamp is more than {} s from now, which is {}", tolerance_seconds, now));
  }
  return *named;
}

command read_notice(const request& incoming, const callback_settings& signer) {
  const boost::json::value body = parse_json(incoming.body);
  const json_fields notice{body, {"type", "timestamp", "data"}};
  const std::string type = notice.required_text("type");
  const std::string what = type.substr(type.rfind('.') + 1);
  if (what != "paid" && what != "shipped")
    notice.refuse("type", "must be paid or shipped, or end in .paid or .shipped");
  if (!(what == "paid" ? signer.may_pay : signer.may_ship)) {
    refuse_notice(problem_code::forbidden,
                  fmt::format("the callback '{}' may not send {}", signer.name, what));
  }
  if (notice.object("data") == nullptr) notice.refuse("data", "is required");

  if (what == "paid") return pay{json_fields{body.at("data"), {"id"}, "data"}.required_text("id")};
  const json_fields data{body.at("data"), {"id", "at", "lines"}, "data"};
  ship shipment{data.required_text("id"), data.time("at")};
  // The message's id is the step's, so that a repeat ships nothing more.
  if (data.array("lines") != nullptr) shipment.part = step_lines{*incoming.webhook_id, lines_of(data)};
  return shipment;
}

}  // namespace

node_call decode_callback(const request& incoming, std::string_view name,
                          const std::vector<callback_settings>& callbacks) {
  const callback_settings& signer = find_signer(incoming, name, callbacks);
  return {.request = read_notice(incoming, signer),
          .by = std::make_shared<principal>(principal{"callback:" + signer.name})};
}

}  // namespace holdfast::http
