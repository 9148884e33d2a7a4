#include "holdfast/cli/bench/driver.hpp"

#include <array>
#include <deque>
#include <utility>

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>

#include "holdfast/cli/interruption.hpp"

namespace holdfast::bench {
namespace {

namespace asio = boost::asio;
using tcp = asio::ip::tcp;
using steady = std::chrono::steady_clock;

constexpr std::chrono::minutes silence_max{1};

class driver {
public:
  driver(const workload& load, const pace& how) : load_(load), how_(how), source_(load) {
    for (std::int64_t count = 0; count < how.connections; ++count) {
      const endpoint& listener = how.listeners.at(count % how.listeners.size());
      line& added = lines_.emplace_back(line{tcp::socket{loop_}, how.make_dialect()});
      boost::system::error_code failure;
      asio::connect(added.socket, tcp::resolver{loop_}.resolve(listener.host, std::to_string(listener.port)),
                    failure);
      if (failure)
        throw std::runtime_error{"cannot connect to " + to_text(listener) + ": " + failure.message()};
      added.socket.set_option(tcp::no_delay{true});
    }
  }

  tally run() && {
    began_ = progress_at_ = steady::now();
    for (line& each : lines_) listen(each);
    tick();
    loop_.run();
    return std::move(tally_);
  }

private:
  struct flight {
    task work;
    steady::time_point since;
  };

  struct line {
    tcp::socket socket;
    std::unique_ptr<dialect> speech;
    std::deque<flight> flights;
    std::string unsent;
    std::string unread;
    std::array<char, 16'384> chunk;
  };

  void tick() {
    cli::interruption::check();
    const steady::time_point now = steady::now();
    if (now - progress_at_ > silence_max && tally_.ended() < source_.dealt())
      throw std::runtime_error{"no request has succeeded for a minute"};
    is_closing_ = is_closing_ || how_.has_had_enough();
    for (std::size_t count = 0; count < lines_.size(); ++count) fill(lines_[++turn_ % lines_.size()], now);
    ++turn_;
    timer_.expires_after(how_.rate ? std::chrono::microseconds{200} : std::chrono::microseconds{5'000});
    timer_.async_wait([this](const boost::system::error_code& /*cancelled*/) { tick(); });
  }

  [[nodiscard]] steady::time_point next_start(steady::time_point now) const {
    if (!how_.rate) return now;
    const std::chrono::duration<double> offset{static_cast<double>(source_.dealt()) / *how_.rate};
    return began_ + std::chrono::duration_cast<steady::duration>(offset);
  }

  void fill(line& to, steady::time_point now) {
    const auto has_more = [&] { return !is_closing_ && source_.dealt() < load_.tasks; };
    while (has_more() && std::ssize(to.flights) < how_.pipeline && next_start(now) <= now) {
      const steady::time_point since = next_start(now);
      launch(to, {source_.next(), since});
    }
    // It blocks, but a pipeline fits into the socket's buffer.
    if (!to.unsent.empty()) asio::write(to.socket, asio::buffer(to.unsent));
    to.unsent.clear();
    if (has_more() || tally_.ended() < source_.dealt()) return;
    tally_.took = now - began_;
    loop_.stop();
  }

  void launch(line& to, flight next) {
    to.speech->write(load_, next.work, to.unsent);
    to.flights.push_back(next);
  }

  void listen(line& to) {
    to.socket.async_read_some(asio::buffer(to.chunk),
                              [this, &to](const boost::system::error_code& failure, std::size_t bytes) {
                                if (failure)
                                  throw std::runtime_error{"a connection ended: " + failure.message()};
                                const steady::time_point now = steady::now();
                                std::string_view rest = to.unread.append(to.chunk.data(), bytes);
                                while (const std::optional<result> answered = to.speech->read(rest))
                                  land(to, *answered, now);
                                to.unread.erase(0, to.unread.size() - rest.size());
                                fill(to, now);
                                listen(to);
                              });
  }

  void land(line& on, result answered, steady::time_point now) {
    if (on.flights.empty()) throw std::runtime_error{"the node turned a connection away"};
    flight landed = on.flights.front();
    on.flights.pop_front();
    if (answered == result::try_again) {
      ++tally_.retries;
      return launch(on, landed);
    }
    progress_at_ = now;
    tally_.latencies.push_back(std::chrono::duration<float, std::milli>{now - landed.since}.count());
    const std::optional<step> next = answered == result::done ? step_after(landed.work.now) : std::nullopt;
    if (next) return launch(on, {{*next, landed.work.id, landed.work.sku}, now});
    ++(answered == result::done      ? tally_.done
       : answered == result::waiting ? tally_.waiting
                                     : tally_.sold_out);
  }

  const workload& load_;
  const pace& how_;
  task_source source_;
  tally tally_;
  asio::io_context loop_{1};
  asio::steady_timer timer_{loop_};
  std::deque<line> lines_;
  std::size_t turn_ = 0;
  steady::time_point began_;
  steady::time_point progress_at_;
  bool is_closing_ = false;
};

}  // namespace

tally drive(const workload& load, const pace& how) {
  return driver{load, how}.run();
}

}  // namespace holdfast::bench
