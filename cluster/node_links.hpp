#pragma once

#include <array>

#include <boost/container/flat_set.hpp>

#include "holdfast/cluster/address_book.hpp"
#include "holdfast/cluster/wire.hpp"
#include "holdfast/messages/links.hpp"

namespace holdfast {

/// Hands a message to an actor of this node as it is, and to one of another node as a frame on the wire.
class node_links : public links, public wire::listener {
public:
  /// `network` is null for a node that takes no links. It is not used after `close`.
  node_links(node_number here, wire* network);

  node_number here() const override { return here_; }
  node_number owner_of(std::uint32_t partition) const override { return owners_.at(partition); }
  std::vector<node_number> workers() const override;
  std::int64_t plan() const override { return plan_; }
  void follow(const cluster_view& view) override;

  void dial(const member& peer) override;
  void hang_up(node_number peer) override;
  std::vector<node_number> linked() const override;
  bool can_reach(node_number node) const override;

  std::uint64_t fresh_number() override { return next_number_++; }
  void bind(any_address where, caf::strong_actor_ptr actor) override {
    actors_.bind(where.actor, std::move(actor));
  }
  void unbind(any_address where) override { actors_.unbind(where.actor); }
  void close() override;
  bool is_closed() const override { return actors_.is_closed(); }
  bool deliver(any_address to, caf::message content) override;

  void on_linked(node_number peer) override;
  void on_frame(node_number peer, std::string_view frame) override;
  void on_unlinked(node_number peer) override;

  [[nodiscard]] const address_book& actors() const { return actors_; }

protected:
  /// The last step of every message to an actor of this node.
  virtual bool hand_over(std::uint64_t actor, caf::message content) {
    return actors_.deliver(actor, std::move(content));
  }

private:
  node_number here_;
  address_book actors_;
  std::atomic<std::uint64_t> next_number_{first_bucket};

  /// Read for every command, so without a lock. A mix of two plans misroutes no worse than the old one.
  std::array<std::atomic<node_number>, partition_count> owners_;
  std::atomic<std::int64_t> plan_{0};

  mutable std::shared_mutex mutex_;
  wire* network_;
  std::vector<node_number> workers_;
  boost::container::flat_set<node_number> linked_;
};

}  // namespace holdfast
