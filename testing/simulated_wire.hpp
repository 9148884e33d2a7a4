#pragma once

#include <map>
#include <set>

#include "holdfast/cluster/wire.hpp"
#include "holdfast/testing/timeline.hpp"

namespace holdfast::testing {

class simulated_wire;

/// The wires that are plugged in.
struct network {
  timeline& time;
  std::map<node_number, simulated_wire*> wires;
  std::int64_t connections_made = 0;
};

/// One node's end of the network. Like TCP, it delays frames for any time, and loses them only with their
/// connection.
class simulated_wire final : public wire {
public:
  simulated_wire(network& all, node_number here, millis dial_timeout);
  simulated_wire(const simulated_wire&) = delete;
  simulated_wire& operator=(const simulated_wire&) = delete;
  ~simulated_wire() override { all_.wires.erase(here_); }

  void dial(const member& peer) override;
  void hang_up(node_number peer) override;
  void send(node_number peer, std::string frame) override;

  /// As the kernel does for a process that ends. After a power cut, nobody does.
  void close_all();
  /// Ends a link at once, so that no further frame of it arrives.
  void cut(node_number peer) { end(peer, connection_to(peer)); }

  /// What is on its way from `peer`. From this node itself: what its own I/O thread has to do.
  [[nodiscard]] task_queue& from(node_number peer);
  [[nodiscard]] std::map<node_number, task_queue>& incoming() { return incoming_; }
  [[nodiscard]] bool is_linked_to(node_number peer) const { return connections_.contains(peer); }

  listener* events = nullptr;

private:
  void carry(node_number peer, std::function<void(simulated_wire&)> on_arrival);
  void adopt(node_number peer, std::int64_t connection);
  void end(node_number peer, std::int64_t connection);
  void tell_of_end(node_number peer, std::int64_t connection);
  [[nodiscard]] std::int64_t connection_to(node_number peer) const;

  network& all_;
  node_number here_;
  millis dial_timeout_;
  std::map<node_number, task_queue> incoming_;
  std::map<node_number, std::int64_t> connections_;
  std::map<node_number, instant> dialling_until_;
};

}  // namespace holdfast::testing
