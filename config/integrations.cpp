#include "holdfast/config/integrations.hpp"

#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/url/parse.hpp>

#include "holdfast/base/numbers.hpp"

namespace holdfast {

std::optional<redis_address> parse_redis_address(std::string_view text) {
  constexpr std::uint16_t usual_port = 6379;
  std::vector<std::string> parts;
  boost::split(parts, text, [](char letter) { return letter == ','; });
  redis_address address;
  for (std::string& part : parts) {
    boost::trim(part);
    const auto url = boost::urls::parse_absolute_uri(part);
    if (!url || url->scheme() != "redis" || url->host().empty() || url->has_query()) return std::nullopt;
    if (url->has_port() && url->port_number() == 0) return std::nullopt;
    address.seeds.push_back({url->host_address(), url->has_port() ? url->port_number() : usual_port});
    if (url->has_userinfo()) {
      address.user = url->has_password() ? url->user() : "";
      address.password = url->has_password() ? url->password() : url->user();
    }
    if (const std::string path = url->path(); path.size() > 1) {
      const auto database = parse_number<std::uint16_t>(std::string_view{path}.substr(1));
      if (!database) return std::nullopt;
      address.database = *database;
    }
  }
  return address;
}

}  // namespace holdfast
