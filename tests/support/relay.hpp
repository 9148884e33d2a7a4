#pragma once

#include <memory>

#include "holdfast/config/endpoint.hpp"

namespace holdfast::testing {

/// A loopback port that nothing listens on, for a server that must be named before it starts.
[[nodiscard]] endpoint unused_endpoint();

/// Passes loopback connections on to a server, like a cable that can be pulled.
class relay {
public:
  explicit relay(const endpoint& server);
  relay(const relay&) = delete;
  relay& operator=(const relay&) = delete;
  ~relay();

  [[nodiscard]] endpoint address() const;

  /// Bytes then wait, and neither end is told.
  void cut();
  void mend();

private:
  struct cable;
  std::unique_ptr<cable> cable_;
};

}  // namespace holdfast::testing
