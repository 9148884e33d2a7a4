#include "holdfast/cluster/net/greeting.hpp"

#include <sstream>
#include <stdexcept>

#include <boost/algorithm/string/trim.hpp>

namespace holdfast::net {
namespace {

std::string padded(std::string line) {
  line.resize(greeting::length - 1, ' ');
  return line + '\n';
}

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> cause, Arguments&&... arguments) {
  throw std::runtime_error{fmt::format(cause, std::forward<Arguments>(arguments)...)};
}

}  // namespace

std::string to_text(const greeting& said) {
  return padded(fmt::format("HOLDFAST {} {} {} {} {}", said.oldest_version, said.newest_version,
                            fmt::underlying(said.from), fmt::underlying(said.to), said.ledger));
}

std::string refusal_text(std::string_view cause) {
  return padded(fmt::format("REFUSED {}", cause));
}

node_number check_greeting(const greeting& own, const std::string& heard) {
  std::istringstream words{heard};
  std::string kind;
  words >> kind;
  if (kind == "REFUSED") refuse("it refused this node: {:?}", boost::trim_copy(heard.substr(kind.size())));

  greeting other;
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  words >> other.oldest_version >> other.newest_version >> from >> to >> other.ledger;
  if (kind != "HOLDFAST" || !words) refuse("it did not greet as a Holdfast node does");
  if (std::max(own.oldest_version, other.oldest_version) >
      std::min(own.newest_version, other.newest_version)) {
    refuse(
        "no protocol version in common: {} to {} here, {} to {} there; these releases cannot run together, "
        "so stop every node of the older one",
        own.oldest_version, own.newest_version, other.oldest_version, other.newest_version);
  }
  if (other.ledger != own.ledger) refuse("it is a node of another ledger");
  if (node_number{to} != own.from) refuse("it wants another node, which had this address before");
  return node_number{from};
}

}  // namespace holdfast::net
