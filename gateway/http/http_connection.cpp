#include <ctime>
#include <optional>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <fmt/chrono.h>

#include "holdfast/domain/commands/feeds.hpp"
#include "holdfast/gateway/connection.hpp"
#include "holdfast/gateway/http/page_renderer.hpp"
#include "holdfast/gateway/http/render.hpp"
#include "holdfast/gateway/http/request_log.hpp"
#include "holdfast/gateway/http/routes.hpp"

namespace holdfast {
namespace http {
namespace {

namespace beast = boost::beast;
using boost::system::error_code;

constexpr std::uint32_t header_bytes_max = 16 << 10;
/// A read of availability names up to 1,000 SKUs in its target. Beast throws at a field of 64 KiB.
constexpr std::uint32_t availability_header_bytes_max = 63 << 10;
constexpr std::string_view availability_read = "GET /v1/availability?";
constexpr std::size_t first_read_bytes = 2 << 10;

/// Also bounds a chunk's header, which the parser does not.
constexpr std::size_t unparsed_bytes_max = availability_header_bytes_max + 1'024;

/// A long poll asks the node for this long at a time, so that it does not hold up the listener's closing.
constexpr millis poll_slice{500};

problem describe(const error_code& failure) {
  if (failure == beast::http::error::body_limit) {
    return refusal(problem_code::too_large, "a request's body has at most {} bytes", request_bytes_max);
  }
  if (failure == beast::http::error::header_limit || failure == beast::http::error::buffer_overflow) {
    return refusal(problem_code::too_large,
                   "a request's headers have at most {} bytes, or {} in a read of availability",
                   header_bytes_max, availability_header_bytes_max);
  }
  return refusal(problem_code::invalid, "malformed HTTP: {}", failure.message());
}

/// Formatted once a second, not for each answer.
std::string_view date_header() {
  thread_local std::time_t formatted_at = 0;
  thread_local std::string header;
  if (const std::time_t now = std::time(nullptr); std::exchange(formatted_at, now) != now)
    header = fmt::format("Date: {:%a, %d %b %Y %H:%M:%S} GMT\r\n", fmt::gmtime(now));
  return header;
}

/// HTTP/1.1, one request at a time.
class http_connection final : public connection {
public:
  using connection::connection;

  void start() override { await_request(); }
  void turn_away(const problem& cause) override { fail(cause); }

  void stop() override {
    if (is_idle_ && !has_input()) close();
  }

  void on_answer(std::size_t /*index*/, answer&& reply) override {
    if (clock::now() < poll_until_ && !owner().is_stopping && follow_empty_page(poll_.request, reply))
      return poll_on();
    if (is_large(reply)) {
      return owner().pages->render(std::move(reply),
                                   [self = std::static_pointer_cast<http_connection>(shared_from_this())](
                                       const response& made) { self->respond(made); });
    }
    response made = render(reply, shown_as_);
    if (std::holds_alternative<metrics_text>(reply)) made.body += owner().meters.to_text();
    respond(made);
  }

private:
  void await_request() {
    is_head_ = false;
    if (input_.size() > 0) return on_first_bytes({}, 0);
    is_idle_ = true;
    expire_after(owner().limits.idle);
    read_some(input_.prepare(first_read_bytes), resume_at(&http_connection::on_first_bytes));
  }

  void on_first_bytes(const error_code& failure, std::size_t bytes) {
    is_idle_ = false;
    if (failure) return close();
    expire_after(owner().limits.transfer);
    parser_.emplace();
    parser_->header_limit(header_bytes_max);
    parser_->body_limit(request_bytes_max);
    has_invited_body_ = false;
    on_read({}, bytes);
  }

  void read_more() {
    read_some(input_.prepare(std::min(unparsed_bytes_max - input_.size(), std::size_t{2} * header_bytes_max)),
              resume_at(&http_connection::on_read));
  }

  void on_read(const error_code& failure, std::size_t bytes) {
    if (failure == boost::asio::error::eof) return fail(describe(beast::http::error::partial_message));
    if (failure) return close();
    input_.commit(bytes);
    if (const error_code fault = parse()) return fail(describe(fault));
    if (!buffer(parser_->get().body().size())) return fail(out_of_buffer_space());
    if (parser_->is_done()) return on_request();

    if (parser_->is_header_done() && !std::exchange(has_invited_body_, true) &&
        beast::iequals(parser_->get()[beast::http::field::expect], "100-continue")) {
      output_ = "HTTP/1.1 100 Continue\r\n\r\n";
      return on_written({}, 0);
    }
    read_more();
  }

  [[nodiscard]] error_code parse() {
    const std::string_view unparsed{static_cast<const char*>(input_.data().data()), input_.size()};
    if (unparsed.starts_with(availability_read)) parser_->header_limit(availability_header_bytes_max);
    error_code fault;
    while (!fault && input_.size() > 0 && !parser_->is_done())
      input_.consume(parser_->put(input_.data(), fault));
    if (fault != beast::http::error::need_more) return fault;
    return input_.size() == unparsed_bytes_max ? beast::http::error::buffer_overflow : error_code{};
  }

  [[nodiscard]] header_value header(std::string_view name) const {
    const auto found = parser_->get().find(name);
    return found != parser_->get().end() ? header_value{found->value()} : std::nullopt;
  }

  void label_request() {
    const auto& [request_id, trace_parent] = request_label::id_headers;
    label_.assign(parser_->get().method_string(), parser_->get().target(),
                  {header(request_id), header(trace_parent)});
  }

  void on_request() {
    const auto& message = parser_->get();
    is_head_ = message.method() == beast::http::verb::head;
    is_kept_alive_ = message.keep_alive();
    label_request();
    timed_from_ = clock::now();
    shown_as_ = view::plain;
    routed way = route(
        {message.method_string(), message.target(), message.body(), header("Host"), header("Origin"),
         header("Authorization"), header("Content-Type"), header("Idempotency-Key"), header("webhook-id"),
         header("webhook-timestamp"), header("webhook-signature"), header("Stripe-Signature")},
        owner().access);
    parser_.reset();

    if (const auto* at_once = std::get_if<response>(&way)) return respond_unaided(*at_once);
    auto& call = std::get<node_call>(way);
    shown_as_ = call.shown_as;
    never_expire();
    const millis* wait = wait_of(call.request);
    if (wait == nullptr) return submit(std::move(call));
    poll_until_ = timed_from_ + *wait;
    timed_from_ = poll_until_;
    poll_ = std::move(call);
    poll_on();
  }

  void poll_on() {
    *wait_of(poll_.request) = std::min(poll_slice, std::chrono::ceil<millis>(poll_until_ - clock::now()));
    submit(poll_);
  }

  void submit(node_call call) {
    owner().node->submit(std::move(call.request), {.by = std::move(call.by)}, shared_from_this(), 0);
  }

  void respond_unaided(const response& reply) {
    if (reply.refused) owner().meters.note_refusal(*reply.refused);
    respond(reply);
  }

  /// What follows a request that was not read to its end cannot be told from its rest.
  void fail(const problem& cause) {
    parser_ ? label_request() : label_.clear();
    timed_from_ = clock::now();
    shown_as_ = view::plain;
    parser_.reset();
    is_kept_alive_ = false;
    respond_unaided(render_problem(cause));
  }

  void respond(const response& reply) {
    is_kept_alive_ = is_kept_alive_ && !owner().is_stopping;
    const std::string_view reason =
        beast::http::obsolete_reason(static_cast<beast::http::status>(reply.status));
    output_ = fmt::format(
        "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nCache-Control: no-store\r\nConnection: "
        "{}\r\n",
        reply.status, reason, reply.content_type, reply.body.size(), is_kept_alive_ ? "keep-alive" : "close");
    output_ += date_header();
    label_.echo(output_);
    for (const auto& [field, value] : reply.headers)
      fmt::format_to(std::back_inserter(output_), "{}: {}\r\n", field, value);
    output_.append("\r\n").append(is_head_ ? std::string_view{} : reply.body);

    const clock::time_point now = clock::now();
    // To a probe of readiness, 503 is an answer like any other.
    if (shown_as_ != view::readiness || label_.has_id())
      owner().requests->note(label_, reply, std::max(now, timed_from_) - timed_from_);
    // The request may have taken effect, so `busy` would be no true answer.
    if (!buffer(output_.size())) return close();
    expire_at(now + owner().limits.transfer);
    on_written({}, 0);
  }

  void on_written(const error_code& failure, std::size_t bytes) {
    if (failure) return close();
    written_ += bytes;
    if (written_ < output_.size())
      return write_some(boost::asio::buffer(output_) + written_, resume_at(&http_connection::on_written));
    std::string{}.swap(output_);
    written_ = 0;
    // That was the invitation to send the body.
    if (parser_) return read_more();
    if (!buffer(0)) return close();
    is_kept_alive_ && !owner().is_stopping ? await_request() : close_gently();
  }

  beast::flat_buffer input_{unparsed_bytes_max};
  std::optional<beast::http::request_parser<beast::http::string_body>> parser_;
  std::string output_;
  std::size_t written_ = 0;
  view shown_as_ = view::plain;
  node_call poll_;
  clock::time_point poll_until_;
  request_label label_;
  /// When the request had been read. For a long poll, the end of the wait that it asked for.
  clock::time_point timed_from_;
  bool is_idle_ = false;
  bool is_head_ = false;
  bool is_kept_alive_ = false;
  bool has_invited_body_ = false;
};

}  // namespace
}  // namespace http

std::shared_ptr<connection> make_http_connection(listener& owner, tcp::socket socket) {
  return std::make_shared<http::http_connection>(owner, std::move(socket));
}

}  // namespace holdfast
