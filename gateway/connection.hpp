#pragma once

#include <chrono>
#include <cstddef>
#include <memory>

#include <boost/asio/ip/tcp.hpp>

#include "holdfast/gateway/listener.hpp"
#include "holdfast/gateway/tls_stream.hpp"

namespace holdfast {

using tcp = boost::asio::ip::tcp;

/// What both protocols need of a client's socket: a deadline, a bounded share of memory, and a close that
/// loses no answer. It lives as long as it has a read, a write or a command under way.
class connection : public recipient, public std::enable_shared_from_this<connection> {
public:
  using clock = std::chrono::steady_clock;

  connection(listener& owner, tcp::socket socket);
  connection(const connection&) = delete;
  connection& operator=(const connection&) = delete;
  ~connection() override;

  /// Starts serving, after TLS's handshake if there is one. With a refusal, it tells the client that instead.
  void open(std::optional<problem> refused = {});

  /// The listener is stopping: answer what has been received, then close.
  void wind_down();

  /// One timer for the whole listener calls this, which spares each read and write a timer of its own.
  void close_if_overdue(clock::time_point now);

protected:
  virtual void start() = 0;
  virtual void turn_away(const problem& cause) = 0;
  virtual void stop() = 0;

  [[nodiscard]] listener& owner() const { return owner_; }
  [[nodiscard]] bool has_input() const;

  template <class Handler>
  void read_some(boost::asio::mutable_buffer into, Handler then) {
    tls_ ? tls_->read_some(into, std::move(then)) : socket_.async_read_some(into, std::move(then));
  }

  template <class Handler>
  void write_some(boost::asio::const_buffer from, Handler then) {
    tls_ ? tls_->write_some(from, std::move(then)) : socket_.async_write_some(from, std::move(then));
  }

  void expire_after(millis wait) { deadline_ = clock::now() + wait; }
  void expire_at(clock::time_point deadline) { deadline_ = deadline; }
  void never_expire() { deadline_ = clock::time_point::max(); }

  /// Declares how much is buffered for this client. Returns false if the listener cannot afford it.
  [[nodiscard]] bool buffer(std::size_t bytes);

  /// Closes once the client has stopped sending. Closing on unread input would reset the connection, and
  /// could take the last answer with it.
  void close_gently();
  void close();

  /// A completion handler that keeps the connection alive.
  template <class Derived>
  auto resume_at(void (Derived::*next)(const boost::system::error_code&, std::size_t)) {
    return
        [self = std::static_pointer_cast<Derived>(shared_from_this()), next](
            const boost::system::error_code& failure, std::size_t bytes) { (*self.*next)(failure, bytes); };
  }

private:
  void stop_sending(const boost::system::error_code& failure, std::size_t bytes);
  void discard_input(const boost::system::error_code& failure, std::size_t bytes);

  listener& owner_;
  tcp::socket socket_;
  std::optional<tls_stream> tls_;
  bool is_shaking_hands_ = false;
  clock::time_point deadline_ = clock::time_point::max();
  std::size_t buffered_bytes_ = 0;
};

[[nodiscard]] std::shared_ptr<connection> make_http_connection(listener& owner, tcp::socket socket);
[[nodiscard]] std::shared_ptr<connection> make_resp_connection(listener& owner, tcp::socket socket);

/// The answer when `connection::buffer` says no.
[[nodiscard]] problem out_of_buffer_space();

}  // namespace holdfast
