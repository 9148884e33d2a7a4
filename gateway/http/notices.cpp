#include "holdfast/gateway/http/notices.hpp"

#include <boost/json/parse.hpp>

#include "holdfast/gateway/bad_request.hpp"
#include "holdfast/gateway/http/decoders.hpp"
#include "holdfast/gateway/http/json_fields.hpp"
#include "holdfast/gateway/http/json_parser.hpp"
#include "holdfast/gateway/http/route_input.hpp"

namespace holdfast::http {
namespace {

namespace json = boost::json;

constexpr std::string_view stripe_metadata_key = "holdfast_reservation";

/// An object without its other fields. Any other value stays as it is, to be refused by its reader.
json::value with_only(const json::value& given, std::initializer_list<std::string_view> fields) {
  if (!given.is_object()) return given;
  json::object kept;
  for (const std::string_view field : fields)
    if (const json::value* value = given.get_object().if_contains(field)) kept[field] = *value;
  return kept;
}

ship read_shipment(const json::value& given, std::string_view message_id) {
  json::value known = with_only(given, {"id", "at", "lines"});
  if (json::value* lines = known.as_object().if_contains("lines"); lines != nullptr && lines->is_array()) {
    for (json::value& line : lines->get_array()) line = with_only(line, {"sku", "quantity", "warehouse"});
  }
  const json_fields data{known, {"id", "at", "lines"}, "data"};
  ship shipment{data.required_text("id"), data.time("at")};
  // The message's id is the step's, so that a repeat ships nothing more.
  if (data.array("lines") != nullptr) shipment.part = step_lines{message_id, lines_of(data)};
  return shipment;
}

/// Empty unless `pointer` leads to a string.
std::string_view text_at(const json::value& body, std::string_view pointer) {
  json::error_code missing;
  const json::value* found = body.find_pointer(pointer, missing);
  return found != nullptr && found->is_string() ? std::string_view{found->get_string()} : "";
}

}  // namespace

notice_meaning read_standard_notice(const request& incoming, const callback_settings& signer) {
  const json::value body = with_only(parse_json(incoming.body), {"type", "data"});
  const json_fields notice{body, {"type", "data"}};
  const std::string type = notice.required_text("type");
  const std::string what = type.substr(type.rfind('.') + 1);
  const bool is_wanted = (what == "paid" && signer.may_pay) || (what == "shipped" && signer.may_ship);
  if (!is_wanted)
    return unwanted_notice{fmt::format("the callback '{}' does not take {}", signer.name, excerpt(type))};
  if (notice.object("data") == nullptr) notice.refuse("data", "is required");

  if (what == "shipped") return read_shipment(body.at("data"), incoming.webhook_id.value());
  const json::value data = with_only(body.at("data"), {"id"});
  return pay{json_fields{data, {"id"}, "data"}.required_text("id")};
}

notice_meaning read_stripe_event(const request& incoming) {
  json::error_code malformed;
  const json::value event = json::parse(incoming.body, malformed);
  const std::string_view type = text_at(event, "/type");
  if (type.empty()) reject("the body must be one of Stripe's events, with a type");

  if (type == "checkout.session.completed" || type == "checkout.session.async_payment_succeeded") {
    // A bank transfer completes its session days before the money comes. A free order needs none.
    const std::string_view status = text_at(event, "/data/object/payment_status");
    const bool is_free = status == "no_payment_required" && text_at(event, "/data/object/mode") == "payment";
    if (status != "paid" && !is_free) return unwanted_notice{"the session is not paid"};
  } else if (type != "payment_intent.succeeded") {
    return unwanted_notice{fmt::format("{} is no payment", excerpt(type))};
  }
  const std::string_view id = text_at(event, fmt::format("/data/object/metadata/{}", stripe_metadata_key));
  if (id.empty())
    return unwanted_notice{fmt::format("the payment's metadata has no {}", stripe_metadata_key)};
  return pay{id};
}

}  // namespace holdfast::http
