#include "holdfast/gateway/connection.hpp"

#include <array>

namespace holdfast {
namespace {

constexpr std::size_t listener_buffer_bytes_max = std::size_t{128} << 20;

/// Ordinary requests are served even while large ones have used up the listener's memory.
constexpr std::size_t always_affordable_bytes = std::size_t{32} << 10;

constexpr millis linger{2'000};

}  // namespace

connection::connection(listener& owner, tcp::socket socket) : owner_(owner), socket_(std::move(socket)) {
  owner_.connections.insert(this);
}

connection::~connection() {
  owner_.buffered_bytes -= buffered_bytes_;
  owner_.connections.erase(this);
}

void connection::open(std::optional<problem> refused) {
  const auto begin = [this, self = shared_from_this(), refused = std::move(refused)](
                         const boost::system::error_code& failure, std::size_t /*bytes*/) {
    is_shaking_hands_ = false;
    if (failure) return close();
    refused ? turn_away(*refused) : start();
  };
  if (!owner_.access.tls) return begin({}, 0);
  is_shaking_hands_ = true;
  expire_after(owner_.limits.transfer);
  tls_.emplace(socket_, owner_.access.tls).shake_hands(begin);
}

void connection::wind_down() {
  is_shaking_hands_ ? close() : stop();
}

bool connection::has_input() const {
  boost::system::error_code ignored;
  return socket_.available(ignored) > 0;
}

void connection::close_if_overdue(clock::time_point now) {
  if (now >= deadline_) close();
}

bool connection::buffer(std::size_t bytes) {
  const std::size_t before = std::exchange(buffered_bytes_, bytes);
  owner_.buffered_bytes += bytes - before;
  return bytes <= std::max(before, always_affordable_bytes) ||
         owner_.buffered_bytes <= listener_buffer_bytes_max;
}

void connection::close_gently() {
  if (owner_.is_stopping && !has_input()) return close();
  boost::system::error_code ignored;
  socket_.cancel(ignored);
  expire_after(linger);
  tls_ ? tls_->say_goodbye(resume_at(&connection::stop_sending)) : stop_sending({}, 0);
}

void connection::stop_sending(const boost::system::error_code& /*failure*/, std::size_t /*bytes*/) {
  boost::system::error_code failure;
  socket_.shutdown(tcp::socket::shutdown_send, failure);
  discard_input(failure, 0);
}

void connection::discard_input(const boost::system::error_code& failure, std::size_t /*bytes*/) {
  thread_local std::array<char, std::size_t{64} << 10> unread;
  if (failure) return close();
  socket_.async_read_some(boost::asio::buffer(unread), resume_at(&connection::discard_input));
}

void connection::close() {
  boost::system::error_code ignored;
  socket_.close(ignored);
}

problem out_of_buffer_space() {
  return refusal(problem_code::busy, "too many large requests and answers are in transit");
}

}  // namespace holdfast
