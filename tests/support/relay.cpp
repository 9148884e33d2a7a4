#include "support/relay.hpp"

#include <array>
#include <thread>
#include <utility>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>

namespace holdfast::testing {
namespace {

using tcp = boost::asio::ip::tcp;
using socket_ptr = std::shared_ptr<tcp::socket>;

tcp::endpoint on_loopback(std::uint16_t port) {
  return {boost::asio::ip::address_v4::loopback(), port};
}

void pass_on(const socket_ptr& from, const socket_ptr& to) {
  auto chunk = std::make_shared<std::array<char, 16'384>>();
  from->async_read_some(boost::asio::buffer(*chunk), [=](boost::system::error_code ended, std::size_t count) {
    if (ended) return void(to->close(ended));
    boost::asio::async_write(*to, boost::asio::buffer(*chunk, count),
                             [from, to, chunk](boost::system::error_code failed, std::size_t) {
                               failed ? void(from->close(failed)) : pass_on(from, to);
                             });
  });
}

}  // namespace

endpoint unused_endpoint() {
  boost::asio::io_context loop;
  return {"127.0.0.1", tcp::acceptor{loop, on_loopback(0)}.local_endpoint().port()};
}

struct relay::cable {
  void accept(std::uint16_t server_port) {
    acceptor.async_accept([this, server_port](boost::system::error_code failed, tcp::socket caller) {
      const auto client = std::make_shared<tcp::socket>(std::move(caller));
      const auto server = std::make_shared<tcp::socket>(loop);
      server->connect(on_loopback(server_port), failed);
      for (const auto& [from, to] : {std::pair{client, server}, std::pair{server, client}}) {
        from->set_option(tcp::no_delay{true}, failed);
        pass_on(from, to);
      }
      accept(server_port);
    });
  }

  boost::asio::io_context loop;
  tcp::acceptor acceptor{loop, on_loopback(0)};
  std::jthread thread;
};

relay::relay(const endpoint& server) : cable_(std::make_unique<cable>()) {
  cable_->accept(server.port);
  mend();
}

relay::~relay() {
  cut();
}

endpoint relay::address() const {
  return {"127.0.0.1", cable_->acceptor.local_endpoint().port()};
}

void relay::cut() {
  cable_->loop.stop();
  cable_->thread = {};
}

void relay::mend() {
  cable_->loop.restart();
  cable_->thread = std::jthread{[this] { cable_->loop.run(); }};
}

}  // namespace holdfast::testing
