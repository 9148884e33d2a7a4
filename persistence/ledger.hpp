#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "holdfast/domain/journal/batch_entry.hpp"
#include "holdfast/domain/stock/notices.hpp"
#include "holdfast/persistence/membership.hpp"
#include "holdfast/persistence/storage_error.hpp"

namespace holdfast {

/// A coordinator's ownership of some partitions. It ends when any one of them is claimed again.
struct tenure {
  holdfast::epoch epoch = epoch::none;
  /// The plan that gave them to the node.
  std::int64_t plan = 0;
  partition_set partitions;
  /// Every deadline before this has been dealt with in those partitions.
  instant swept_until = instant::max();
};

struct ledger_batch {
  /// The fence: nothing is read or written for a tenure that has ended.
  holdfast::epoch tenure = epoch::none;
  instant swept_until;
  /// They are the ledger's alone until the commit returns.
  std::vector<batch_entry*> entries;
  /// SKUs to read as the commit leaves them.
  std::vector<sku_name> snapshot;
};

enum class commit_status : std::uint8_t {
  durable,
  /// The tenure has ended. The entries are untouched.
  deposed,
  /// Nothing was stored, and nothing will be.
  refused,
  /// The batch may be stored, or come to be. Claiming the partitions again settles it.
  unknown,
};

struct commit_result {
  commit_status status = commit_status::refused;
  /// Why it is not durable. In that case nothing below, and no verdict on an entry, means anything.
  std::string failure;
  /// The journal's last position, and whether this commit added to it.
  position head = 0;
  bool has_written = false;
  std::vector<credit> credits;
  /// The SKUs whose epoch the commit raised, or found to be ahead of a grant's.
  std::vector<invalidation> invalidations;
  std::vector<sku_stock> snapshot;
};

/// The writing side of the ledger. Every call is one transaction and blocks until it is on disk, so keep it
/// off the scheduler's threads. Use it from one thread at a time. Calls other than `commit` throw
/// `storage_error`.
class ledger {
public:
  virtual ~ledger() = default;

  /// Starts a tenure of the partitions that the plan gives to `node`, and ends those that had any of them.
  [[nodiscard]] virtual tenure claim(node_number node) = 0;

  /// Posts the batch, leaving a verdict on each entry, and stores all of the changes or none.
  [[nodiscard]] virtual commit_result commit(ledger_batch& batch) = 0;

  /// Raises the epochs of those of `skus` that exist, and reads them in the same transaction, in name order.
  [[nodiscard]] virtual std::vector<sku_stock> renew(std::span<const sku_name> skus) = 0;

  /// Keeps what a pass of the reconciler found, and how far it has checked the deadlines.
  virtual void keep(const reconciliation& pass, deadline_cursor checked_until) = 0;
};

}  // namespace holdfast
