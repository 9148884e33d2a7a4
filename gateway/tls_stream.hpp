#pragma once

#include <functional>
#include <memory>
#include <utility>

#include <boost/asio/ip/tcp.hpp>

#include "holdfast/config/integrations.hpp"

namespace holdfast {

class tls_context;

/// TLS 1.2 or later. Throws `std::runtime_error` if the files cannot be used.
[[nodiscard]] std::shared_ptr<tls_context> load_tls_context(const tls_identity& files);

/// The server's end of TLS. Its handlers have one type, so that Asio's TLS is compiled once.
class tls_stream {
public:
  using handler = std::function<void(const boost::system::error_code&, std::size_t)>;

  /// `socket` must outlive this.
  tls_stream(boost::asio::ip::tcp::socket& socket, std::shared_ptr<tls_context> context);
  tls_stream(const tls_stream&) = delete;
  tls_stream& operator=(const tls_stream&) = delete;
  ~tls_stream();

  void shake_hands(handler then);
  void read_some(boost::asio::mutable_buffer into, handler then);
  void write_some(boost::asio::const_buffer from, handler then);

  /// Says that no more will be sent, without waiting for the client to say so too.
  void say_goodbye(handler then);

private:
  struct engine;
  std::unique_ptr<engine> engine_;
};

}  // namespace holdfast
