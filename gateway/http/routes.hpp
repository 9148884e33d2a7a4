#pragma once

#include <variant>

#include "holdfast/gateway/http/exchange.hpp"

namespace holdfast::http {

/// The command that a request stands for, or the response if it is wrong or needs nothing of the node.
[[nodiscard]] std::variant<response, node_call> route(const request& incoming);

}  // namespace holdfast::http
