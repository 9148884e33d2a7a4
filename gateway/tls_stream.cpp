#include "holdfast/gateway/tls_stream.hpp"

#include <boost/asio/ssl/stream.hpp>

#include "holdfast/config/tls_files.hpp"

namespace holdfast {

namespace ssl = boost::asio::ssl;

class tls_context : public ssl::context {
public:
  tls_context() : context(tls_server) {}
};

std::shared_ptr<tls_context> load_tls_context(const tls_identity& files) {
  auto tls = std::make_shared<tls_context>();
  SSL_CTX_set_min_proto_version(tls->native_handle(), TLS1_2_VERSION);
  tls->set_options(SSL_OP_NO_RENEGOTIATION);
  load_identity(*tls, "tls", files);
  return tls;
}

struct tls_stream::engine {
  engine(boost::asio::ip::tcp::socket& socket, std::shared_ptr<tls_context> settings)
      : context(std::move(settings)), stream(socket, *context) {}

  std::shared_ptr<tls_context> context;
  ssl::stream<boost::asio::ip::tcp::socket&> stream;
};

tls_stream::tls_stream(boost::asio::ip::tcp::socket& socket, std::shared_ptr<tls_context> context)
    : engine_(std::make_unique<engine>(socket, std::move(context))) {}

tls_stream::~tls_stream() = default;

void tls_stream::shake_hands(handler then) {
  engine_->stream.async_handshake(
      ssl::stream_base::server,
      [then = std::move(then)](const boost::system::error_code& failure) { then(failure, 0); });
}

void tls_stream::read_some(boost::asio::mutable_buffer into, handler then) {
  engine_->stream.async_read_some(into, [then = std::move(then)](const boost::system::error_code& failure,
                                                                 std::size_t bytes) {
    // Both protocols know where a request ends, so an end without notice cuts none short unseen.
    then(failure == ssl::error::stream_truncated ? make_error_code(boost::asio::error::eof) : failure, bytes);
  });
}

void tls_stream::write_some(boost::asio::const_buffer from, handler then) {
  engine_->stream.async_write_some(from, std::move(then));
}

void tls_stream::say_goodbye(handler then) {
  SSL_set_shutdown(engine_->stream.native_handle(), SSL_RECEIVED_SHUTDOWN);
  engine_->stream.async_shutdown(
      [then = std::move(then)](const boost::system::error_code& failure) { then(failure, 0); });
}

}  // namespace holdfast
