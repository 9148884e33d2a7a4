#pragma once

#include <cstddef>
#include <functional>

#include <boost/asio/io_context.hpp>
#include <boost/asio/thread_pool.hpp>

#include "holdfast/domain/commands/answers.hpp"
#include "holdfast/gateway/http/exchange.hpp"

namespace holdfast::http {

/// Whether rendering the answer would keep the listeners' other connections waiting.
[[nodiscard]] bool is_large(const answer& reply);

/// Renders large answers on a thread of its own, so that no buyer waits behind a page of a thousand events.
class page_renderer {
public:
  explicit page_renderer(boost::asio::io_context& loop) : loop_(loop) {}

  /// Call it on the loop, where `then` runs too. If many pages are waiting, a read is answered `busy`.
  void render(answer&& page, std::function<void(const response&)> then);

private:
  /// Each may take a megabyte.
  static constexpr std::size_t waiting_max = 128;

  boost::asio::io_context& loop_;
  std::size_t waiting_ = 0;
  boost::asio::thread_pool thread_{1};
};

}  // namespace holdfast::http
