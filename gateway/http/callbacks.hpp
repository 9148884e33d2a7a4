#pragma once

#include "holdfast/config/integrations.hpp"
#include "holdfast/gateway/http/exchange.hpp"

namespace holdfast::http {

/// The step that a signed notice to the callback `name` stands for, or a 2xx if it stands for none, since a
/// sender retries anything else and at last gives up on the callback. Throws `bad_request`.
[[nodiscard]] routed decode_callback(const request& incoming, std::string_view name,
                                     const std::vector<callback_settings>& callbacks);

}  // namespace holdfast::http
