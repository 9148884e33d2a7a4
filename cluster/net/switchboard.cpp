#include "holdfast/cluster/net/switchboard.hpp"

#include <set>
#include <thread>
#include <utility>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <spdlog/spdlog.h>

#include "holdfast/cluster/net/call.hpp"
#include "holdfast/cluster/net/tls.hpp"

namespace holdfast::net {
namespace {

/// Past this many callers who have not proved themselves, the next wait in the kernel's queue.
constexpr int unproven_calls_max = 128;
constexpr millis accept_retry_delay{50};

/// A node tries again at every beat, and a stranger as often as it likes.
constexpr std::chrono::minutes complaints_kept_for{1};
constexpr std::size_t complaints_max = 64;

std::string cause_of(const std::exception& failure, const call& failed) {
  if (failed.has_timed_out()) return "it did not answer in time";
  const auto* from_socket = dynamic_cast<const boost::system::system_error*>(&failure);
  if (from_socket == nullptr) return failure.what();
  if (from_socket->code() == asio::error::eof) return "it hung up, as a node with TLS does to one without";
  return from_socket->code().message();
}

[[noreturn]] void refuse_links(const endpoint& where, std::string_view cause) {
  throw std::runtime_error{fmt::format("cannot listen for other nodes on {}: {}", to_text(where), cause)};
}

/// Refuses an address at which strangers could link, or peers could not.
tcp::endpoint address_for_links(const endpoint& where, const peer_settings& options,
                                std::optional<asio::ssl::context>& tls) {
  asio::io_context loop;
  boost::system::error_code failure;
  const auto found = tcp::resolver{loop}.resolve(where.host, std::to_string(where.port),
                                                 tcp::resolver::numeric_service, failure);
  if (failure) refuse_links(where, failure.message());
  tcp::endpoint local = *found.begin();
  if (!tls && !local.address().is_loopback()) {
    refuse_links(where,
                 "beyond loopback, links need mutual TLS; set peers.ca, peers.certificate and peers.key");
  }
  if (local.address().is_unspecified() && !options.advertise)
    refuse_links(where, "set peers.advertise to where they reach it");
  // The youngest node only dials, so the mistake would not show until another node restarts.
  const std::string host = options.advertise.value_or(where).host;
  if (tls && !is_certified_for(*tls, host)) refuse_links(where, "peers.certificate is not for " + host);
  return local;
}

}  // namespace

class switchboard::lines {
public:
  lines(const endpoint& where, const peer_settings& options)
      : tls_(mutual_tls(options)), patience_(options.silence) {
    const tcp::endpoint local = address_for_links(where, options, tls_);
    try {
      acceptor_ = tcp::acceptor{loop_, local};
      address = options.advertise.value_or(endpoint{where.host, acceptor_.local_endpoint().port()});
    } catch (const boost::system::system_error& failure) {
      refuse_links(where, failure.code().message());
    }
  }

  lines(const lines&) = delete;
  lines& operator=(const lines&) = delete;
  ~lines() { loop_.stop(); }

  void start(greeting own, on_connected connected) {
    own_ = std::move(own);
    connected_ = std::move(connected);
    asio::co_spawn(loop_, accept_calls(), asio::detached);
    thread_ = std::jthread{[this] { loop_.run(); }};
    pthread_setname_np(thread_.native_handle(), "holdfast-links");
  }

  void dial(const member& peer) {
    asio::post(loop_, [this, peer] {
      if (dialling_.insert(peer.number).second) asio::co_spawn(loop_, make_call(peer), asio::detached);
    });
  }

  void renew_certificates(const peer_settings& options) {
    auto renewed = std::make_shared<std::optional<asio::ssl::context>>(mutual_tls(options));
    if (renewed->has_value() != has_tls_)
      throw std::runtime_error{"turning mutual TLS on or off needs a restart"};
    if (has_tls_ && !is_certified_for(**renewed, address.host))
      throw std::runtime_error{"peers.certificate is not for " + address.host};
    asio::post(loop_, [this, renewed] { tls_ = std::move(*renewed); });
  }

  endpoint address;

private:
  std::shared_ptr<call> begin_call(tcp::socket socket) {
    auto begun = std::make_shared<call>(std::move(socket), tls_ ? &*tls_ : nullptr);
    begun->give_up_after(patience_);
    return begun;
  }

  [[nodiscard]] std::string greeting_for(node_number peer) const {
    greeting said = own_;
    said.to = peer;
    return to_text(said);
  }

  asio::awaitable<void> accept_calls() {
    for (asio::steady_timer pause{loop_};;) {
      tcp::socket socket{loop_};
      tcp::endpoint from;
      boost::system::error_code failure;
      if (unproven_calls_ < unproven_calls_max) {
        co_await acceptor_.async_accept(socket, from, asio::redirect_error(asio::use_awaitable, failure));
      }
      if (socket.is_open()) {
        ++unproven_calls_;
        asio::co_spawn(loop_, take_call(begin_call(std::move(socket)), from), asio::detached);
      } else {
        pause.expires_after(accept_retry_delay);
        co_await pause.async_wait(asio::use_awaitable);
      }
    }
  }

  asio::awaitable<void> take_call(std::shared_ptr<call> incoming, tcp::endpoint from) {
    std::optional<std::string> refused;
    try {
      co_await incoming->answer();
      const std::string heard = co_await incoming->hear(greeting::length);
      const node_number peer = check_greeting(own_, heard);
      co_await incoming->say(greeting_for(peer));
      connected_(peer, incoming->hand_over());
    } catch (const std::runtime_error& failure) {
      refused = cause_of(failure, *incoming);
    }
    --unproven_calls_;
    if (!refused) co_return;
    complain(fmt::format("refused a link from {}: {}", from.address().to_string(), *refused));
    co_await incoming->say(refusal_text(*refused));
  }

  asio::awaitable<void> make_call(member peer) {
    const std::shared_ptr<call> outgoing = begin_call(tcp::socket{loop_});
    try {
      const std::optional<endpoint> where = parse_endpoint(peer.address);
      if (!where) throw std::runtime_error{"that is no HOST:PORT"};
      co_await outgoing->connect(*where);
      co_await outgoing->say(greeting_for(peer.number));
      const std::string heard = co_await outgoing->hear(greeting::length);
      const node_number reached = check_greeting(own_, heard);
      connected_(reached, outgoing->hand_over());
    } catch (const std::runtime_error& failure) {
      complain(fmt::format("cannot link to the node {:?} at {:?}: {}", peer.name, peer.address,
                           cause_of(failure, *outgoing)));
    }
    dialling_.erase(peer.number);
  }

  void complain(const std::string& line) {
    if (const auto now = std::chrono::steady_clock::now(); now - complaints_since_ >= complaints_kept_for) {
      complaints_.clear();
      complaints_since_ = now;
    }
    if (complaints_.size() < complaints_max && complaints_.insert(line).second) spdlog::warn("{}", line);
  }

  std::optional<asio::ssl::context> tls_;
  const bool has_tls_ = tls_.has_value();
  millis patience_;
  greeting own_;
  on_connected connected_;

  std::set<node_number> dialling_;
  int unproven_calls_ = 0;
  std::set<std::string> complaints_;
  std::chrono::steady_clock::time_point complaints_since_;

  asio::io_context loop_{1};
  tcp::acceptor acceptor_{loop_};
  std::jthread thread_;
};

switchboard::switchboard(const endpoint& where, const peer_settings& options)
    : lines_(std::make_unique<lines>(where, options)) {}

switchboard::~switchboard() = default;

void switchboard::check(const endpoint& where, const peer_settings& options) {
  std::optional<asio::ssl::context> tls = mutual_tls(options);
  address_for_links(where, options, tls);
}

const endpoint& switchboard::address() const {
  return lines_->address;
}

void switchboard::start(greeting own, on_connected connected) {
  lines_->start(std::move(own), std::move(connected));
}

void switchboard::renew_certificates(const peer_settings& options) {
  lines_->renew_certificates(options);
}

void switchboard::dial(const member& peer) {
  lines_->dial(peer);
}

}  // namespace holdfast::net
