#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "holdfast/messages/peers.hpp"

namespace holdfast {

/// How one node's actors reach their peers. All that they say to each other goes through here, so a test can
/// lose, delay or forge any of it. Safe to use from any thread.
class links {
public:
  virtual ~links() = default;

  [[nodiscard]] virtual node_number here() const = 0;

  // By the plan that was followed last. Before the first, all partitions are taken to be here.
  [[nodiscard]] virtual node_number owner_of(std::uint32_t partition) const = 0;
  [[nodiscard]] virtual std::vector<node_number> workers() const = 0;
  [[nodiscard]] virtual std::int64_t plan() const = 0;
  virtual void follow(const cluster_view& view) = 0;

  /// Tries to make a link, unless there is one or one is being made.
  virtual void dial(const member& peer) = 0;
  virtual void hang_up(node_number peer) = 0;

  /// The other nodes that there is a link to, in order.
  [[nodiscard]] virtual std::vector<node_number> linked() const = 0;
  [[nodiscard]] virtual bool can_reach(node_number node) const = 0;

  /// A number that this node has not given out before, and that is no `role`.
  [[nodiscard]] virtual std::uint64_t fresh_number() = 0;

  /// Puts `actor` at an address on this node, in place of any other.
  virtual void bind(any_address where, caf::strong_actor_ptr actor) = 0;
  virtual void unbind(any_address where) = 0;

  /// Kills every actor that is bound, or comes to be.
  virtual void close() = 0;
  [[nodiscard]] virtual bool is_closed() const = 0;

  /// Returns false if it is known that nobody is there. Messages to one node arrive in the order in which
  /// they were sent. If a link loses any, both of its ends are told `peer_lost`.
  virtual bool deliver(any_address to, caf::message content) = 0;

  template <class... Signatures, class Message>
  bool send(address<caf::typed_actor<Signatures...>> to, Message content) {
    static_assert((std::is_same_v<Signatures, caf::reacts_to<Message>> || ...),
                  "the actor has no such message");
    return deliver(to, caf::make_message(std::move(content)));
  }

  [[nodiscard]] address<quota_manager_actor> manager_of(const sku_name& sku) const;
  [[nodiscard]] address<writer_actor> writer() const { return writer_on(owner_of(writer_partition)); }
};

}  // namespace holdfast
