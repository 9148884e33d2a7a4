#include "holdfast/gateway/http/browser_guard.hpp"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/url/authority_view.hpp>

#include "holdfast/gateway/bad_request.hpp"

namespace holdfast::http {
namespace {

/// Any other name may be a stranger's, pointed at loopback after their page has loaded.
bool names_this_machine(std::string_view host_header, std::string_view own_host) {
  constexpr unsigned char loopback_network = 127;
  const auto authority = boost::urls::parse_authority(host_header);
  if (!authority || authority->has_userinfo()) return false;
  if (authority->host_type() == boost::urls::host_type::ipv4)
    return authority->host_ipv4_address().to_bytes().front() == loopback_network;
  if (authority->host_type() == boost::urls::host_type::ipv6)
    return authority->host_ipv6_address().is_loopback();
  const std::string name = authority->host();
  return boost::iequals(name, "localhost") || boost::iequals(name, own_host);
}

[[noreturn]] void refuse_header(std::string_view header, std::string_view value) {
  throw bad_request{refusal(problem_code::forbidden,
                            "a node without access keys serves only its own machine, not the {} {}", header,
                            excerpt(value))};
}

}  // namespace

void refuse_foreign_pages(const request& incoming, std::string_view own_host) {
  if (incoming.host && !names_this_machine(*incoming.host, own_host)) refuse_header("Host", *incoming.host);
  if (!incoming.origin) return;
  const auto is_origin = [&](std::string_view scheme) {
    return boost::iequals(*incoming.origin, fmt::format("{}://{}", scheme, incoming.host.value_or("")));
  };
  if (!is_origin("http") && !is_origin("https")) refuse_header("Origin", *incoming.origin);
}

bool is_json(header_value content_type) {
  const std::string_view type =
      content_type.value_or("").substr(0, content_type.value_or("").find_first_of("; \t"));
  return boost::iequals(type, "application/json");
}

}  // namespace holdfast::http
