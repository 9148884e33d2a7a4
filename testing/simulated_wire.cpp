#include "holdfast/testing/simulated_wire.hpp"

namespace holdfast::testing {

simulated_wire::simulated_wire(network& all, node_number here, millis dial_timeout)
    : all_(all), here_(here), dial_timeout_(dial_timeout) {
  all_.wires[here_] = this;
}

task_queue& simulated_wire::from(node_number peer) {
  return incoming_.try_emplace(peer, all_.time, peer == here_ ? 0ms : 2ms).first->second;
}

std::int64_t simulated_wire::connection_to(node_number peer) const {
  return is_linked_to(peer) ? connections_.at(peer) : 0;
}

void simulated_wire::carry(node_number peer, std::function<void(simulated_wire&)> on_arrival) {
  const auto found = all_.wires.find(peer);
  if (found == all_.wires.end()) return;
  found->second->from(here_).post(
      [there = found->second, arrive = std::move(on_arrival)] { arrive(*there); });
}

void simulated_wire::dial(const member& peer) {
  instant& busy_until = dialling_until_[peer.number];
  if (all_.time.now < busy_until) return;
  busy_until = all_.time.now + dial_timeout_;
  carry(peer.number, [caller = here_, connection = ++all_.connections_made,
                      deadline = busy_until](simulated_wire& called) {
    called.carry(caller, [peer = called.here_, connection, deadline](simulated_wire& self) {
      if (self.all_.time.now >= deadline) return self.tell_of_end(peer, connection);
      self.dialling_until_.erase(peer);
      self.adopt(peer, connection);
    });
    called.adopt(caller, connection);
  });
}

void simulated_wire::adopt(node_number peer, std::int64_t connection) {
  end(peer, connection_to(peer));
  connections_[peer] = connection;
  events->on_linked(peer);
}

void simulated_wire::send(node_number peer, std::string frame) {
  if (!is_linked_to(peer)) return;
  carry(peer,
        [sender = here_, connection = connection_to(peer), frame = std::move(frame)](simulated_wire& there) {
          if (there.connection_to(sender) == connection) there.events->on_frame(sender, frame);
        });
}

void simulated_wire::hang_up(node_number peer) {
  from(here_).post([this, peer] { end(peer, connection_to(peer)); });
}

void simulated_wire::end(node_number peer, std::int64_t connection) {
  if (connection == 0 || connection != connection_to(peer)) return;
  connections_.erase(peer);
  tell_of_end(peer, connection);
  events->on_unlinked(peer);
}

void simulated_wire::tell_of_end(node_number peer, std::int64_t connection) {
  carry(peer, [sender = here_, connection](simulated_wire& there) { there.end(sender, connection); });
}

void simulated_wire::close_all() {
  for (const auto& [peer, connection] : std::exchange(connections_, {})) tell_of_end(peer, connection);
}

}  // namespace holdfast::testing
