#pragma once

#include <memory>
#include <string>
#include <vector>

#include "holdfast/config/integrations.hpp"
#include "holdfast/persistence/storage_error.hpp"

struct redisContext;

namespace holdfast::redis {

using words = std::vector<std::string>;

/// Whatever a reply's type does not use is empty.
struct reply {
  bool is_error = false;
  std::optional<std::string> text;
  std::int64_t number = 0;
  std::vector<reply> elements;
};

/// A pipelined connection to one Redis server. Every call blocks, for a bounded time. After a `storage_error`
/// it is of no more use.
class link {
public:
  link(endpoint where, const redis_address& login);

  void send(const words& command);
  void flush();
  [[nodiscard]] reply receive();

  [[nodiscard]] reply call(const words& command) {
    send(command);
    return receive();
  }

  [[noreturn]] void fail(std::string_view cause) const;

private:
  void check(int status) const;

  endpoint where_;
  std::unique_ptr<redisContext, void (*)(redisContext*)> context_;
};

}  // namespace holdfast::redis
