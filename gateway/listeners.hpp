#pragma once

#include <functional>
#include <memory>

#include "holdfast/config/settings.hpp"
#include "holdfast/messages/client.hpp"

namespace holdfast {

/// The HTTP listener and the Redis-protocol listener, on one thread of their own. Both are clients of a
/// node's handle.
class listeners {
public:
  /// Takes the ports, so that a port in use stops start-up before any data is touched.
  /// Throws `std::runtime_error` naming the cause.
  explicit listeners(const settings& options);
  listeners(const listeners&) = delete;
  listeners& operator=(const listeners&) = delete;
  ~listeners();

  /// Throws what the constructor would, but takes no port, and so does not notice one that is in use.
  static void check(const settings& options);

  /// Each is off if its setting is.
  [[nodiscard]] endpoint http() const;
  [[nodiscard]] endpoint resp() const;

  /// Starts serving. Call it once.
  void open(const node_handle& node);

  /// Loads new keys, callbacks and certificates, and returns what makes the open listeners take them up. A
  /// key that is gone then also stops working on open connections. Throws `std::runtime_error` if they cannot
  /// be used.
  [[nodiscard]] std::function<void()> prepare_reload(const settings& options);

  /// Answers the requests that have been received, closes every connection, and returns. The node must still
  /// be running. The destructor does the same.
  void close();

private:
  struct parts;
  std::unique_ptr<parts> parts_;
};

}  // namespace holdfast
