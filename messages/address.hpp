#pragma once

#include <cstdint>

#include "holdfast/persistence/membership.hpp"

namespace holdfast {

/// Names an actor. Unlike a handle, it stays good when the actor is replaced, and means the same on every
/// node.
struct any_address {
  node_number node{};
  std::uint64_t actor = 0;

  friend bool operator==(const any_address&, const any_address&) = default;
};

/// The address of an actor with the typed interface `Actor`.
template <class Actor>
struct address : any_address {};

/// The actors of which each node has one. Buckets are numbered from `first_bucket` on. The numbers travel
/// between nodes.
enum role : std::uint64_t {
  coordinator_role = 1,
  quota_manager_role,
  reconciler_role,
  indexer_role,
  router_role,
  membership_role,
  supervisor_role,
  writer_role,
  first_bucket = 64,
};

}  // namespace holdfast
