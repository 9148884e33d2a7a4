#include "holdfast/cluster/net/call.hpp"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/connect.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/local/connect_pair.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/ssl/host_name_verification.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>

namespace holdfast::net {

using asio::use_awaitable;

call::call(tcp::socket socket, asio::ssl::context* tls)
    : socket_(std::move(socket)), clear_(socket_.get_executor()), deadline_(socket_.get_executor()) {
  if (tls != nullptr) tls_.emplace(socket_, *tls);
}

void call::give_up_after(millis patience) {
  deadline_.expires_after(patience);
  deadline_.async_wait([weak = weak_from_this()](boost::system::error_code cancelled) {
    const std::shared_ptr<call> self = weak.lock();
    if (cancelled || !self) return;
    self->has_timed_out_ = true;
    self->socket_.close(cancelled);
  });
}

asio::awaitable<void> call::connect(endpoint peer) {
  tcp::resolver names{socket_.get_executor()};
  const std::string port = std::to_string(peer.port);
  const auto found =
      co_await names.async_resolve(peer.host, port, tcp::resolver::numeric_service, use_awaitable);
  for (const auto& each : found) {
    if (!tls_ && !each.endpoint().address().is_loopback())
      throw std::runtime_error{"beyond loopback, links need mutual TLS"};
  }
  if (has_timed_out_) throw std::runtime_error{"the name took too long to resolve"};
  co_await asio::async_connect(socket_, found, use_awaitable);
  socket_.set_option(tcp::no_delay{true});
  if (!tls_) co_return;
  tls_->set_verify_callback(asio::ssl::host_name_verification{peer.host});
  co_await tls_->async_handshake(asio::ssl::stream_base::client, use_awaitable);
}

asio::awaitable<void> call::answer() {
  socket_.set_option(tcp::no_delay{true});
  if (!tls_) co_return;
  co_await tls_->async_handshake(asio::ssl::stream_base::server, use_awaitable);
}

asio::awaitable<void> call::say(std::string text) {
  if (tls_) {
    co_await asio::async_write(*tls_, asio::buffer(text), use_awaitable);
  } else {
    co_await asio::async_write(socket_, asio::buffer(text), use_awaitable);
  }
}

asio::awaitable<std::string> call::hear(std::size_t length) {
  std::string text(length, '\0');
  if (tls_) {
    co_await asio::async_read(*tls_, asio::buffer(text), use_awaitable);
  } else {
    co_await asio::async_read(socket_, asio::buffer(text), use_awaitable);
  }
  co_return text;
}

template <class From, class To>
asio::awaitable<void> call::pump(std::shared_ptr<call> self, From* from, To* to) {
  constexpr std::size_t chunk_bytes = 65'536;
  std::string chunk(chunk_bytes, '\0');
  try {
    for (;;) {
      const std::size_t count = co_await from->async_read_some(asio::buffer(chunk), use_awaitable);
      co_await asio::async_write(*to, asio::buffer(chunk, count), use_awaitable);
    }
  } catch (const boost::system::system_error&) {
    boost::system::error_code ignored;
    self->socket_.close(ignored);
    self->clear_.close(ignored);
  }
}

int call::hand_over() {
  deadline_.cancel();
  if (!tls_) return socket_.release();
  asio::local::stream_protocol::socket other_end{socket_.get_executor()};
  asio::local::connect_pair(clear_, other_end);
  asio::co_spawn(socket_.get_executor(), pump(shared_from_this(), &*tls_, &clear_), asio::detached);
  asio::co_spawn(socket_.get_executor(), pump(shared_from_this(), &clear_, &*tls_), asio::detached);
  return other_end.release();
}

}  // namespace holdfast::net
