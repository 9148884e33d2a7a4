#include "holdfast/publisher/redis/client.hpp"

#include <algorithm>
#include <set>

#include <boost/crc.hpp>

#include "holdfast/base/numbers.hpp"

namespace holdfast::redis {
namespace {

constexpr int slot_count = 16'384;
constexpr int redirections_max = 5;
constexpr std::size_t known_servers_max = 64;

struct not_permitted : storage_error {
  not_permitted(const endpoint& server, std::string_view complaint)
      : storage_error{
            fmt::format("Redis at {}: {}; the manual's page on Redis has the ACL rules that are needed",
                        to_text(server), complaint)} {}
};

/// Within a script, Redis words it in other ways.
bool is_acl_refusal(std::string_view complaint) {
  return complaint.starts_with("NOPERM") ||
         complaint.find("user executing the script") != std::string_view::npos ||
         complaint.find("ACL failure in script") != std::string_view::npos;
}

/// Every user may send HELLO.
bool is_in_a_cluster(link& server) {
  return std::ranges::count(server.call({"HELLO", "2"}).elements, "cluster", &reply::text) > 0;
}

/// A server leaves the host out when it is the one that was asked.
endpoint server_at(std::string_view host, std::int64_t port, const endpoint& asked) {
  return {host.empty() || host == "?" ? asked.host : std::string{host}, static_cast<std::uint16_t>(port)};
}

/// Where "MOVED 3999 10.0.0.7:6381" points.
endpoint target_of(std::string_view redirection, const endpoint& asked) {
  const std::string_view address = redirection.substr(redirection.rfind(' ') + 1);
  const std::size_t colon = address.rfind(':');
  return server_at(address.substr(0, colon),
                   parse_number<std::uint16_t>(address.substr(colon + 1)).value_or(0), asked);
}

}  // namespace

int slot_of(std::string_view key) {
  const std::size_t open = key.find('{');
  const std::size_t close = key.find('}', open);
  if (close != std::string_view::npos && close > open + 1) key = key.substr(open + 1, close - open - 1);
  boost::crc_optimal<16, 0x1021> xmodem;
  xmodem.process_bytes(key.data(), key.size());
  return xmodem.checksum() % slot_count;
}

std::vector<reply> client::run(std::span<const request> requests) {
  find_servers();
  try {
    return exchange(requests);
  } catch (const not_permitted&) {
    // Connecting again would not help, and would have every SKU copied again.
    throw;
  } catch (const storage_error&) {
    owners_.clear();
    throw;
  }
}

reply client::try_run(const request& one) {
  find_servers();
  try {
    return link_to(owner_of(one.key)).call(one.command);
  } catch (const storage_error&) {
    owners_.clear();
    throw;
  }
}

std::vector<std::string> client::key_on_each_primary(std::string_view prefix) {
  find_servers();
  std::set<std::string> lacking;
  for (const auto& [last_slot, server] : owners_) lacking.insert(to_text(server));
  std::vector<std::string> keys;
  // Enough to hit a primary that has one slot.
  for (int number = 0; !lacking.empty() && number < 32 * slot_count; ++number) {
    std::string key = fmt::format("{}{}", prefix, number);
    if (lacking.erase(to_text(owner_of(key))) > 0) keys.push_back(std::move(key));
  }
  return keys;
}

/// Asks one server only, and the next time another, so that no call waits for many that are gone.
void client::find_servers() {
  if (!std::exchange(have_slots_moved_, false) && !owners_.empty()) return;
  ++generation_;
  links_.clear();
  owners_.clear();
  std::rotate(known_.begin(), known_.begin() + 1, known_.end());
  read_slots(endpoint{known_.back()});
}

void client::read_slots(const endpoint& asked) {
  link& server = link_to(asked);
  const reply slots = server.call({"CLUSTER", "SLOTS"});
  if (slots.is_error) {
    if (is_acl_refusal(*slots.text) && is_in_a_cluster(server)) throw not_permitted{asked, *slots.text};
    owners_.emplace(slot_count - 1, asked);
    return;
  }
  for (const reply& range : slots.elements) {
    // The first and last slot, the primary, and its replicas.
    for (std::size_t at = 2; at < range.elements.size() && range.elements[at].elements.size() >= 2; ++at) {
      const std::vector<reply>& where = range.elements[at].elements;
      const endpoint found = server_at(where[0].text.value_or(""), where[1].number, asked);
      owners_.emplace(range.elements[1].number, found);
      if (known_.size() < known_servers_max && std::ranges::count(known_, found) == 0)
        known_.push_back(found);
    }
  }
  if (owners_.empty()) server.fail("its cluster has no slots yet");
}

/// For a slot that nobody has, whoever is asked says so.
const endpoint& client::owner_of(std::string_view key) const {
  const auto found = owners_.lower_bound(slot_of(key));
  return found != owners_.end() ? found->second : owners_.begin()->second;
}

link& client::link_to(const endpoint& server) {
  return links_.try_emplace(to_text(server), server, address_).first->second;
}

std::vector<reply> client::exchange(std::span<const request> requests) {
  std::vector<link*> sent_on;
  for (const request& each : requests) sent_on.emplace_back(&link_to(owner_of(each.key)))->send(each.command);
  for (auto& [name, server] : links_) server.flush();
  std::vector<reply> replies;
  replies.reserve(requests.size());
  for (link* server : sent_on) replies.push_back(server->receive());
  for (std::size_t at = 0; at < replies.size(); ++at) {
    if (replies[at].is_error)
      replies[at] = settle(requests[at], owner_of(requests[at].key), std::move(replies[at]));
  }
  return replies;
}

reply client::settle(const request& sent, endpoint server, reply answered) {
  for (int redirections = 0; answered.is_error; ++redirections) {
    const std::string complaint = answered.text.value();
    if (is_acl_refusal(complaint)) throw not_permitted{server, complaint};
    const bool has_moved = complaint.starts_with("MOVED ");
    if ((!has_moved && !complaint.starts_with("ASK ")) || redirections == redirections_max)
      link_to(server).fail(complaint);
    server = target_of(complaint, server);
    have_slots_moved_ = have_slots_moved_ || has_moved;
    if (!has_moved) static_cast<void>(link_to(server).call({"ASKING"}));
    answered = link_to(server).call(sent.command);
  }
  return answered;
}

}  // namespace holdfast::redis
