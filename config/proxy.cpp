#include "holdfast/config/proxy.hpp"

#include <cstdlib>

#include <boost/algorithm/string/trim.hpp>

namespace holdfast {

std::string hosts_without_proxy() {
  constexpr const char* loopback = "localhost,127.0.0.0/8,::1";
  for (const char* variable : {"no_proxy", "NO_PROXY"}) {
    const char* value = std::getenv(variable);
    const std::string hosts = boost::trim_copy(std::string{value != nullptr ? value : ""});
    // libcurl knows the star only when it stands alone.
    if (!hosts.empty()) return hosts == "*" ? hosts : hosts + "," + loopback;
  }
  return loopback;
}

}  // namespace holdfast
