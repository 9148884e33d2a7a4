#pragma once

#include <functional>
#include <memory>

#include "holdfast/cluster/net/greeting.hpp"
#include "holdfast/config/settings.hpp"

namespace holdfast::net {

/// Makes and takes the connections between nodes, on a thread of its own, and lets one through only when the
/// other end has proved to be a node of this cluster.
class switchboard {
public:
  /// Is given a socket to keep.
  using on_connected = std::function<void(node_number peer, int socket)>;

  /// Listens at once. Throws `std::runtime_error` if it cannot, or would be open to strangers.
  switchboard(const endpoint& where, const peer_settings& options);
  switchboard(const switchboard&) = delete;
  switchboard& operator=(const switchboard&) = delete;
  ~switchboard();

  /// Throws what the constructor would, but takes no port.
  static void check(const endpoint& where, const peer_settings& options);

  /// Where peers reach it.
  [[nodiscard]] const endpoint& address() const;

  void start(greeting own, on_connected connected);

  // From any thread.
  void dial(const member& peer);

  /// For the links that are made from now on. Throws `std::runtime_error` if the files cannot be used.
  void renew_certificates(const peer_settings& options);

private:
  class lines;
  std::unique_ptr<lines> lines_;
};

}  // namespace holdfast::net
