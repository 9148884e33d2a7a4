#pragma once

#include <string>

namespace holdfast {

/// For `CURLOPT_NOPROXY`, which replaces the variable `no_proxy`: its hosts, and loopback.
[[nodiscard]] std::string hosts_without_proxy();

}  // namespace holdfast
