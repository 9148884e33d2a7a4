#pragma once

#include "simulator/world.hpp"

namespace holdfast::testing {

/// A marketplace that follows the feed of availability, from any node, and copies the figures.
class follower {
public:
  explicit follower(world& all);

  /// It polls until the first check.
  void start();

  /// Reads the feed to its end, and throws `broken_promise` unless the copy then has the true figures. Nobody
  /// may be changing them.
  void check_copy();

private:
  void poll();
  void take(const answer& reply);

  world& all_;
  list_availability_changes query_;
  std::map<sku_name, availability> copy_;
  /// Null before the first.
  const exchange* last_poll_ = nullptr;
  bool is_polling_ = true;
};

}  // namespace holdfast::testing
