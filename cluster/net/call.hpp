#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <boost/asio/awaitable.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>

#include "holdfast/config/settings.hpp"

namespace holdfast::net {

namespace asio = boost::asio;
using tcp = asio::ip::tcp;

/// A connection with another node, in the clear or under TLS. Its steps throw `std::runtime_error`.
class call : public std::enable_shared_from_this<call> {
public:
  /// `tls` may be null.
  call(tcp::socket socket, asio::ssl::context* tls);

  /// Ends the call unless it has been handed over by then.
  void give_up_after(millis patience);
  [[nodiscard]] bool has_timed_out() const { return has_timed_out_; }

  /// Without TLS, only loopback is dialled. With it, the certificate must name the host.
  asio::awaitable<void> connect(endpoint peer);
  asio::awaitable<void> answer();

  asio::awaitable<void> say(std::string text);
  asio::awaitable<std::string> hear(std::size_t length);

  /// A socket with the rest of the conversation in the clear, for the caller to close. Under TLS it is one
  /// end of a pair that has no address, and this call carries on behind the other.
  [[nodiscard]] int hand_over();

private:
  template <class From, class To>
  static asio::awaitable<void> pump(std::shared_ptr<call> self, From* from, To* to);

  tcp::socket socket_;
  std::optional<asio::ssl::stream<tcp::socket&>> tls_;
  asio::local::stream_protocol::socket clear_;
  asio::steady_timer deadline_;
  bool has_timed_out_ = false;
};

}  // namespace holdfast::net
