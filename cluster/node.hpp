#pragma once

#include <memory>

#include "holdfast/config/settings.hpp"
#include "holdfast/messages/client.hpp"

namespace holdfast {

/// The settings of an actor system that suit a node. Any other works too.
struct actor_config : caf::actor_system_config {
  actor_config();
};

/// A Holdfast node inside your program. It opens no port but `cluster`: the listeners are clients of its
/// handle, as you are.
///
/// Both the constructor and the destructor block, so keep them off the scheduler's threads. `system` must
/// outlive it.
class node {
public:
  /// Opens the ledger, and joins its cluster. Commands may be sent at once; `read_status` tells when it can
  /// sell, which takes long only if the index has to be built again. Throws `std::runtime_error` naming the
  /// cause if the folder is in use, or the ledger is damaged, out of reach or from a newer version.
  node(caf::actor_system& system, settings options);

  /// Answers every command that was sent before, hands its partitions over, and stops.
  ~node();

  node(const node&) = delete;
  node& operator=(const node&) = delete;

  /// Throws what the constructor would say of `cluster` and `peers`, but takes no port.
  static void check_links(const settings& options);

  [[nodiscard]] const node_handle& handle() const;

  /// Reads the PEM files again, for the links to other nodes that are made from now on. Throws
  /// `std::runtime_error`, and keeps the old ones, if they cannot be used.
  void renew_certificates(const peer_settings& options);

private:
  struct parts;
  std::unique_ptr<parts> parts_;
};

}  // namespace holdfast
