#pragma once

#include <memory>
#include <string>
#include <vector>

#include "holdfast/config/endpoint.hpp"

struct redisContext;

namespace holdfast::cli {

/// A blocking client of a Redis-protocol port, on one connection. Throws `std::runtime_error` if that fails.
class resp_client {
public:
  explicit resp_client(const endpoint& where);

  /// Queues a command. Those that are queued are sent together by `flush` or `receive`.
  void send(const std::vector<std::string>& words);
  void flush();

  /// The next reply as text. An error keeps its leading '-'.
  [[nodiscard]] std::string receive();

private:
  struct closer {
    void operator()(redisContext* context) const;
  };

  void check(int status) const;

  std::unique_ptr<redisContext, closer> context_;
};

}  // namespace holdfast::cli
