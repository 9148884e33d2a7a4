#pragma once

#include <memory>
#include <string_view>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

#include "holdfast/gateway/connection.hpp"

namespace holdfast {

/// Throws `std::runtime_error` if the host is unknown, or if anyone beyond loopback could call without a key.
[[nodiscard]] tcp::endpoint address_to_listen_on(std::string_view protocol, const endpoint& where,
                                                 const keyring& keys);

/// Accepts a listener's connections, and ends those that are overdue.
class acceptor {
public:
  using factory = std::shared_ptr<connection> (*)(listener&, tcp::socket);

  /// Binds at once, unless `where` is off. Throws `std::runtime_error` naming the cause.
  acceptor(boost::asio::io_context& loop, listener& owner, std::string_view protocol, const endpoint& where,
           factory make_connection);

  [[nodiscard]] endpoint bound_to() const { return bound_to_; }
  [[nodiscard]] bool is_public() const { return is_public_; }

  void start();

  /// Accepts no more, and lets the connections finish. After that it leaves the loop nothing to do.
  void stop();

private:
  void accept();
  void on_accepted(const boost::system::error_code& failure, tcp::socket socket);
  void tick();

  listener& owner_;
  factory make_connection_;
  tcp::acceptor acceptor_;
  boost::asio::steady_timer timer_;
  endpoint bound_to_;
  bool is_public_ = false;
  bool is_accepting_ = false;
  bool is_failing_ = false;
};

}  // namespace holdfast
