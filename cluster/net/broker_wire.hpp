#pragma once

#include <memory>

#include "holdfast/cluster/net/switchboard.hpp"
#include "holdfast/cluster/wire.hpp"

namespace holdfast::net {

/// The real wire: a broker of CAF's I/O module carries frames over the sockets that the switchboard lets
/// through.
///
/// CAF's own protocol between nodes is not used, and it opens no port. That protocol lets whoever connects
/// spawn actors, dials without a time-out, and buffers without a bound.
class broker_wire final : public wire {
public:
  /// Throws as the switchboard does.
  broker_wire(const endpoint& where, const peer_settings& options);
  broker_wire(const broker_wire&) = delete;
  broker_wire& operator=(const broker_wire&) = delete;

  /// Ends every link.
  ~broker_wire() override;

  [[nodiscard]] const endpoint& address() const { return switchboard_->address(); }

  /// Begins to make and take links. `events` must outlive this.
  void start(node_number here, std::string ledger, listener& events);

  void renew_certificates(const peer_settings& options) { switchboard_->renew_certificates(options); }

  void dial(const member& peer) override { switchboard_->dial(peer); }
  void hang_up(node_number peer) override;
  void send(node_number peer, std::string frame) override;

private:
  struct carrier;
  std::unique_ptr<switchboard> switchboard_;
  std::unique_ptr<carrier> carrier_;
};

}  // namespace holdfast::net
