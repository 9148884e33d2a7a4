#pragma once

#include <functional>

#include "holdfast/cluster/node_links.hpp"

namespace holdfast::testing {

/// A node's links, on which a test sees each message just before one of the node's actors does.
class watched_links final : public node_links {
public:
  using node_links::node_links;

  /// It may change the message, or drop it by returning false.
  std::function<bool(caf::message&, node_number sender)> lets_through;

  void on_frame(node_number peer, std::string_view frame) override {
    sender_ = peer;
    node_links::on_frame(peer, frame);
    sender_.reset();
  }

private:
  bool hand_over(std::uint64_t actor, caf::message content) override {
    if (lets_through && !lets_through(content, sender_.value_or(here()))) return true;
    return node_links::hand_over(actor, std::move(content));
  }

  std::optional<node_number> sender_;
};

}  // namespace holdfast::testing
