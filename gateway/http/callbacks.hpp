#pragma once

#include "holdfast/config/integrations.hpp"
#include "holdfast/gateway/http/exchange.hpp"

namespace holdfast::http {

/// The step that a signed notice to the callback `name` stands for. Throws `bad_request`.
[[nodiscard]] node_call decode_callback(const request& incoming, std::string_view name,
                                        const std::vector<callback_settings>& callbacks);

}  // namespace holdfast::http
