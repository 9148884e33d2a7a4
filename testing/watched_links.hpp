#pragma once

#include <functional>

#include "holdfast/cluster/node_links.hpp"

namespace holdfast::testing {

/// A node's links, on which a test sees each message just before one of the node's actors does.
class watched_links final : public node_links {
public:
  using node_links::node_links;

  /// It may change the message, or drop it by returning false.
  std::function<bool(caf::message&)> lets_through;

private:
  bool hand_over(std::uint64_t actor, caf::message content) override {
    if (lets_through && !lets_through(content)) return true;
    return node_links::hand_over(actor, std::move(content));
  }
};

}  // namespace holdfast::testing
