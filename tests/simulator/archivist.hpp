#pragma once

#include "simulator/world.hpp"

namespace holdfast::testing {

/// Does what `holdfast archive` does, again and again, on any node, and keeps the copies.
class archivist {
public:
  explicit archivist(world& all) : all_(all) {}

  void start();

  /// Completes what it has begun. Throws `broken_promise` if it cannot.
  void finish();

  [[nodiscard]] std::span<const journal_slice> copies() const { return copies_; }

private:
  void work();
  void take(const answer& reply);
  [[nodiscard]] command next_step();

  world& all_;
  /// As it was last told.
  archive_state state_;
  std::vector<journal_slice> copies_;
  const exchange* last_call_ = nullptr;
  bool is_working_ = false;
};

}  // namespace holdfast::testing
