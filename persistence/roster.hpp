#pragma once

#include "holdfast/persistence/membership.hpp"
#include "holdfast/persistence/storage_error.hpp"

namespace holdfast {

/// The side of the ledger through which nodes find each other and share the partitions. Calls block and throw
/// `storage_error`. Use it from one thread at a time.
class roster {
public:
  virtual ~roster() = default;

  /// Records that `self` is alive, and plans the partitions again if they should move.
  [[nodiscard]] virtual cluster_view beat(const member& self) = 0;

  /// Strikes the node off, and gives its partitions to the others.
  virtual void leave(node_number self) = 0;
};

}  // namespace holdfast
