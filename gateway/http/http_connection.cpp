#include <optional>

#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>

#include "holdfast/gateway/connection.hpp"
#include "holdfast/gateway/http/render.hpp"
#include "holdfast/gateway/http/routes.hpp"

namespace holdfast {
namespace http {
namespace {

namespace beast = boost::beast;
using boost::system::error_code;

constexpr std::uint32_t header_bytes_max = 16 << 10;
constexpr std::size_t first_read_bytes = 2 << 10;

/// Also bounds a chunk's header, which the parser does not.
constexpr std::size_t unparsed_bytes_max = std::size_t{2} * header_bytes_max;

problem describe(const error_code& failure) {
  if (failure == beast::http::error::body_limit) {
    return refusal(problem_code::too_large, "a request's body has at most {} bytes", request_bytes_max);
  }
  if (failure == beast::http::error::header_limit || failure == beast::http::error::buffer_overflow) {
    return refusal(problem_code::too_large, "a request's headers have at most {} bytes", header_bytes_max);
  }
  return refusal(problem_code::invalid, "malformed HTTP: {}", failure.message());
}

/// HTTP/1.1, one request at a time.
class http_connection final : public connection {
public:
  using connection::connection;

  void start() override { await_request(); }
  void turn_away(const problem& cause) override { fail(cause); }

  void stop() override {
    error_code ignored;
    if (is_idle_ && socket().available(ignored) == 0) close();
  }

  void on_answer(std::size_t /*index*/, const answer& reply) override { respond(render(reply, shown_as_)); }

private:
  void await_request() {
    is_head_ = false;
    if (input_.size() > 0) return on_first_bytes({}, 0);
    is_idle_ = true;
    expire_after(entrance().limits.idle);
    socket().async_read_some(input_.prepare(first_read_bytes), resume_at(&http_connection::on_first_bytes));
  }

  void on_first_bytes(const error_code& failure, std::size_t bytes) {
    is_idle_ = false;
    if (failure) return close();
    input_.commit(bytes);
    expire_after(entrance().limits.transfer);
    parser_.emplace();
    parser_->header_limit(header_bytes_max);
    parser_->body_limit(request_bytes_max);
    has_invited_body_ = false;
    read_more({}, 0);
  }

  void read_more(const error_code& failure, std::size_t /*bytes*/) {
    if (failure) return close();
    // Without room made here, Beast would read a large body 512 bytes at a time.
    if (parser_->is_header_done()) input_.reserve(unparsed_bytes_max);
    beast::http::async_read_some(socket(), input_, *parser_, resume_at(&http_connection::on_read));
  }

  void on_read(const error_code& failure, std::size_t /*bytes*/) {
    if (failure) {
      const bool is_malformed =
          failure.category() == make_error_code(beast::http::error::bad_method).category();
      return is_malformed ? fail(describe(failure)) : close();
    }
    if (!buffer(parser_->get().body().size())) return fail(out_of_buffer_space());
    if (parser_->is_done()) return on_request();

    if (parser_->is_header_done() && !std::exchange(has_invited_body_, true) &&
        beast::iequals(parser_->get()[beast::http::field::expect], "100-continue")) {
      static constexpr std::string_view invitation = "HTTP/1.1 100 Continue\r\n\r\n";
      return boost::asio::async_write(socket(), boost::asio::buffer(invitation),
                                      resume_at(&http_connection::read_more));
    }
    read_more({}, 0);
  }

  void on_request() {
    const auto& message = parser_->get();
    is_head_ = message.method() == beast::http::verb::head;
    is_kept_alive_ = message.keep_alive();
    const auto key = message.find("Idempotency-Key");
    auto routed = route({message.method_string(), message.target(),
                         key == message.end() ? std::nullopt : std::optional<std::string_view>{key->value()},
                         message.body()});
    parser_.reset();

    if (const auto* at_once = std::get_if<response>(&routed)) return respond(*at_once);
    auto& call = std::get<node_call>(routed);
    shown_as_ = call.shown_as;
    never_expire();
    entrance().node->submit(std::move(call.request), {}, shared_from_this(), 0);
  }

  /// What follows a request that was not read to its end cannot be told from its rest.
  void fail(const problem& cause) {
    parser_.reset();
    is_kept_alive_ = false;
    respond(render_problem(cause));
  }

  void respond(const response& reply) {
    is_kept_alive_ = is_kept_alive_ && !entrance().is_stopping;
    const std::string_view reason =
        beast::http::obsolete_reason(static_cast<beast::http::status>(reply.status));
    output_ = fmt::format(
        "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nCache-Control: no-store\r\nConnection: "
        "{}\r\n",
        reply.status, reason, reply.content_type, reply.body.size(), is_kept_alive_ ? "keep-alive" : "close");
    for (const auto& [field, value] : reply.headers)
      fmt::format_to(std::back_inserter(output_), "{}: {}\r\n", field, value);
    output_.append("\r\n").append(is_head_ ? std::string_view{} : reply.body);

    // The request may have taken effect, so `busy` would be no true answer.
    if (!buffer(output_.size())) return close();
    expire_after(entrance().limits.transfer);
    boost::asio::async_write(socket(), boost::asio::buffer(output_), resume_at(&http_connection::on_written));
  }

  void on_written(const error_code& failure, std::size_t /*bytes*/) {
    std::string{}.swap(output_);
    if (failure || !buffer(0)) return close();
    is_kept_alive_ && !entrance().is_stopping ? await_request() : close_gently();
  }

  beast::flat_buffer input_{unparsed_bytes_max};
  std::optional<beast::http::request_parser<beast::http::string_body>> parser_;
  std::string output_;
  view shown_as_ = view::plain;
  bool is_idle_ = false;
  bool is_head_ = false;
  bool is_kept_alive_ = false;
  bool has_invited_body_ = false;
};

}  // namespace
}  // namespace http

std::shared_ptr<connection> make_http_connection(door& entrance, tcp::socket socket) {
  return std::make_shared<http::http_connection>(entrance, std::move(socket));
}

}  // namespace holdfast
