#include "holdfast/gateway/acceptor.hpp"

#include <stdexcept>
#include <vector>

#include <spdlog/spdlog.h>

namespace holdfast {
namespace {

constexpr millis tick_interval{250};
constexpr millis tick_interval_when_stopping{10};

/// Connections that are being told to go away count too, so past this many more than the limit they are not
/// told.
constexpr std::int64_t refusals_in_progress_max = 256;

[[noreturn]] void refuse_to_listen(std::string_view protocol, const endpoint& where, std::string_view cause) {
  throw std::runtime_error{fmt::format("cannot listen for {} on {}: {}", protocol, to_text(where), cause)};
}

}  // namespace

tcp::endpoint address_to_listen_on(std::string_view protocol, const endpoint& where, const keyring& keys) {
  boost::asio::io_context loop;
  boost::system::error_code failure;
  const auto found = tcp::resolver{loop}.resolve(where.host, std::to_string(where.port),
                                                 tcp::resolver::numeric_service, failure);
  if (failure) refuse_to_listen(protocol, where, failure.message());
  tcp::endpoint local = *found.begin();
  if (!local.address().is_loopback() && keys.is_empty()) {
    refuse_to_listen(protocol, where,
                     "without access keys, a node listens on loopback only; make one with `holdfast key`");
  }
  return local;
}

acceptor::acceptor(boost::asio::io_context& loop, listener& owner, std::string_view protocol,
                   const endpoint& where, factory make_connection)
    : owner_(owner), make_connection_(make_connection), acceptor_(loop), timer_(loop) {
  if (where.is_off()) return;
  const tcp::endpoint local = address_to_listen_on(protocol, where, owner.access.keys);
  is_public_ = !local.address().is_loopback();
  try {
    acceptor_ = tcp::acceptor{loop, local};
    bound_to_ = {local.address().to_string(), acceptor_.local_endpoint().port()};
  } catch (const boost::system::system_error& failure) {
    refuse_to_listen(protocol, where, failure.code().message());
  }
}

void acceptor::start() {
  tick();
}

void acceptor::stop() {
  owner_.is_stopping = true;
  acceptor_.close();
  timer_.cancel();
  std::vector<std::shared_ptr<connection>> all;
  all.reserve(owner_.connections.size());
  for (connection* each : owner_.connections) all.push_back(each->shared_from_this());
  for (const auto& each : all) each->wind_down();
}

void acceptor::accept() {
  is_accepting_ = true;
  acceptor_.async_accept([this](const boost::system::error_code& failure, tcp::socket socket) {
    on_accepted(failure, std::move(socket));
  });
}

void acceptor::on_accepted(const boost::system::error_code& failure, tcp::socket socket) {
  is_accepting_ = false;
  if (owner_.is_stopping) return;
  if (failure) {
    // Most likely out of file descriptors. Trying again at once would spin, so the next tick does.
    if (!std::exchange(is_failing_, true)) {
      spdlog::warn("cannot accept a connection on {}: {}", to_text(bound_to_), failure.message());
    }
    return;
  }
  is_failing_ = false;

  boost::system::error_code ignored;
  socket.set_option(tcp::no_delay{true}, ignored);
  const std::int64_t excess = std::ssize(owner_.connections) - owner_.limits.connections;
  if (excess < 0) {
    make_connection_(owner_, std::move(socket))->open();
  } else if (excess < refusals_in_progress_max) {
    make_connection_(owner_, std::move(socket))
        ->open(
            refusal(problem_code::busy, "the limit of {} connections is reached", owner_.limits.connections));
  }
  accept();
}

void acceptor::tick() {
  if (owner_.is_stopping && owner_.connections.empty()) return;
  if (acceptor_.is_open() && !is_accepting_) accept();
  const auto now = connection::clock::now();
  for (connection* each : owner_.connections) each->close_if_overdue(now);
  timer_.expires_after(owner_.is_stopping ? tick_interval_when_stopping : tick_interval);
  timer_.async_wait([this](const boost::system::error_code& /*cancelled*/) { tick(); });
}

}  // namespace holdfast
