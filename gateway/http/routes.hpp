#pragma once

#include "holdfast/gateway/credentials.hpp"
#include "holdfast/gateway/http/exchange.hpp"

namespace holdfast::http {

[[nodiscard]] routed route(const request& incoming, const credentials& access);

/// Every route, as "GET /v1/reservations/{}".
[[nodiscard]] std::vector<std::string> list_routes();

}  // namespace holdfast::http
