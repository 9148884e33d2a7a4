#pragma once

#include <memory>

#include "holdfast/config/settings.hpp"
#include "holdfast/messages/client.hpp"

namespace holdfast {

/// The HTTP door and the Redis-protocol door, on one thread of their own. Both are clients of a node's
/// handle.
class doors {
public:
  /// Takes the ports, so that a port in use stops start-up before any data is touched.
  /// Throws `std::runtime_error` naming the cause.
  explicit doors(const settings& options);
  doors(const doors&) = delete;
  doors& operator=(const doors&) = delete;
  ~doors();

  [[nodiscard]] endpoint http() const;
  [[nodiscard]] endpoint resp() const;

  /// Starts serving. Call it once.
  void open(const node_handle& node);

  /// Takes up new keys, callbacks and certificates while the doors are open. A key that is gone also stops
  /// working on open connections. Throws `std::runtime_error`, and changes nothing, if they cannot be used.
  void reload(const settings& options);

  /// Answers the requests that have been received, closes every connection, and returns. The node must still
  /// be running. The destructor does the same.
  void close();

private:
  struct parts;
  std::unique_ptr<parts> parts_;
};

}  // namespace holdfast
