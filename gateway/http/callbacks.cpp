#include "holdfast/gateway/http/callbacks.hpp"

#include <algorithm>
#include <ctime>

#include <boost/algorithm/string/split.hpp>

#include "holdfast/base/numbers.hpp"
#include "holdfast/gateway/bad_request.hpp"
#include "holdfast/gateway/http/notices.hpp"
#include "holdfast/gateway/http/render.hpp"

namespace holdfast::http {
namespace {

constexpr std::int64_t tolerance_seconds = 300;

[[noreturn]] void refuse_signature(std::string cause) {
  throw bad_request{{problem_code::unauthorized, std::move(cause)}};
}

// Each returns when the notice was signed, if `secret` signed it.

std::optional<std::int64_t> check_standard_signature(const request& incoming, const signing_secret& secret) {
  const auto timestamp = parse_number<std::int64_t>(incoming.webhook_timestamp.value_or(""));
  const bool is_signed = timestamp && incoming.webhook_id &&
                         secret.has_signed(*incoming.webhook_id, *timestamp, incoming.body,
                                           incoming.webhook_signature.value_or(""));
  return is_signed ? timestamp : std::nullopt;
}

/// The header is "t=TIMESTAMP,v1=SIGNATURE", with two signatures while a secret is being replaced.
std::optional<std::int64_t> check_stripe_signature(const request& incoming, const signing_secret& secret) {
  std::vector<std::string> items;
  boost::split(items, incoming.stripe_signature.value_or(""), [](char letter) { return letter == ','; });
  std::optional<std::int64_t> timestamp;
  std::vector<std::string> signatures;
  for (const std::string& item : items) {
    if (item.starts_with("t=")) timestamp = parse_number<std::int64_t>(item.substr(2));
    if (item.starts_with("v1=")) signatures.push_back(item.substr(3));
  }
  return timestamp && secret.has_signed_as_stripe(*timestamp, incoming.body, signatures) ? timestamp
                                                                                         : std::nullopt;
}

const callback_settings& find_signer(const request& incoming, std::string_view name,
                                     const std::vector<callback_settings>& callbacks) {
  const bool has_standard_headers = incoming.webhook_id && incoming.webhook_signature &&
                                    parse_number<std::int64_t>(incoming.webhook_timestamp.value_or(""));
  if (!has_standard_headers && !incoming.stripe_signature) {
    refuse_signature(
        "a notice needs the headers webhook-id, webhook-timestamp (in seconds) and webhook-signature, or "
        "Stripe-Signature");
  }
  const auto named = std::ranges::find(callbacks, name, &callback_settings::name);
  std::optional<std::int64_t> timestamp;
  if (named != callbacks.end()) {
    const auto check =
        named->scheme == callback_scheme::stripe ? check_stripe_signature : check_standard_signature;
    timestamp = check(incoming, named->secret);
  }
  if (!timestamp) refuse_signature("the signature is wrong, or there is no such callback of its scheme");
  const std::int64_t now = std::time(nullptr);
  if (*timestamp < now - tolerance_seconds || *timestamp > now + tolerance_seconds) {
    refuse_signature(
        fmt::format("the timestamp is more than {} s from now, which is {}", tolerance_seconds, now));
  }
  return *named;
}

}  // namespace

routed decode_callback(const request& incoming, std::string_view name,
                       const std::vector<callback_settings>& callbacks) {
  const callback_settings& signer = find_signer(incoming, name, callbacks);
  const bool is_stripe = signer.scheme == callback_scheme::stripe;
  notice_meaning meaning = is_stripe ? read_stripe_event(incoming) : read_standard_notice(incoming, signer);
  if (const auto* unwanted = std::get_if<unwanted_notice>(&meaning))
    return render_acknowledgement("ignored", unwanted->reason);
  return node_call{.request = std::get<command>(std::move(meaning)),
                   .shown_as = is_stripe ? view::stripe_payment : view::plain,
                   .by = std::make_shared<principal>(principal{"callback:" + signer.name})};
}

}  // namespace holdfast::http
