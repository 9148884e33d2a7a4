#pragma once

#include <string>
#include <variant>

#include "holdfast/config/integrations.hpp"
#include "holdfast/gateway/http/exchange.hpp"

namespace holdfast::http {

struct unwanted_notice {
  std::string reason;
};

using notice_meaning = std::variant<command, unwanted_notice>;

// Each reads a body whose signature is right, and ignores the fields that it does not know. They throw
// `bad_request`.

[[nodiscard]] notice_meaning read_standard_notice(const request& incoming, const callback_settings& signer);
[[nodiscard]] notice_meaning read_stripe_event(const request& incoming);

}  // namespace holdfast::http
