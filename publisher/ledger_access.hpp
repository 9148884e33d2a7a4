#pragma once

#include <functional>
#include <memory>

#include "holdfast/persistence/membership.hpp"
#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast {

/// What the publisher's threads need of their node. Both functions block, and throw `storage_error`.
struct ledger_access {
  node_number here = node_number::none;
  std::shared_ptr<const wall_clock> clock;

  /// A connection of the caller's own, for reading.
  std::function<std::unique_ptr<sql::connection>()> connect;

  /// Runs a write transaction on the node's own connection for such things.
  std::function<void(const std::function<void(sql::connection&)>&)> write;
};

}  // namespace holdfast
