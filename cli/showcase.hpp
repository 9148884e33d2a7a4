#pragma once

#include "holdfast/cli/http_client.hpp"
#include "holdfast/config/endpoint.hpp"

namespace holdfast::cli {

/// Keeps a small shop busy, so that there is something to watch. Returns at Ctrl-C.
void run_showcase(http_client& shop, const endpoint& resp_listener);

}  // namespace holdfast::cli
