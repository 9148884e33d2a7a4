#pragma once

#include <optional>
#include <span>
#include <vector>

#include "holdfast/persistence/ledger_lookup.hpp"

namespace holdfast {

struct stock_key {
  sku_name sku;
  warehouse_name warehouse;

  friend auto operator<=>(const stock_key&, const stock_key&) = default;
};

struct level_page {
  std::int64_t checked = 0;
  std::vector<difference> differences;
  /// Where to go on from, unless that was all.
  std::optional<stock_key> next;
};

struct kept_reconciliation {
  reconciliation pass;
  deadline_cursor checked_until;
};

struct archive_step {
  /// The state of the archive, or a refusal.
  answer reply;
  /// What the writer is to be asked for.
  std::optional<closing> wanted;
};

/// The work on the ledger that no buyer waits for. Calls block and throw `storage_error`. Use it from one
/// thread at a time.
class ledger_upkeep {
public:
  virtual ~ledger_upkeep() = default;

  // A position that is passed in must be the end of a confirmed commit.

  /// Moves the checkpoint towards `until`, by as much as fits a few short transactions. Returns where it is.
  virtual position checkpoint(position until) = 0;

  /// The SKUs as of `until`, which must not be before the checkpoint.
  [[nodiscard]] virtual stock_reading stock_at(position until, std::span<const sku_name> skus) = 0;

  /// For each count: the goods that came, less those that left, after its `as_of` and up to `until`.
  [[nodiscard]] virtual std::vector<units> moves_since(position until,
                                                       std::span<const count_stock> counts) = 0;

  /// Compares up to `limit` checkpointed levels with the sums of their movements. While those sums are still
  /// catching up, it checks none and asks to go on from the same place.
  [[nodiscard]] virtual level_page check_levels(const stock_key& after, std::size_t limit) = 0;

  /// Finds how far the books can be closed. It changes nothing.
  [[nodiscard]] virtual archive_step plan_closing(instant before, instant now,
                                                  std::span<const std::string> own_subscribers) = 0;

  /// Takes one short transaction. Gives the state of the archive, or a refusal.
  [[nodiscard]] virtual answer remove(const remove_slice& request) = 0;

  /// Keeps what a pass of the reconciler found, and how far it has checked the deadlines.
  virtual void keep(const reconciliation& pass, deadline_cursor checked_until) = 0;
  [[nodiscard]] virtual std::optional<kept_reconciliation> last_reconciliation() = 0;
};

}  // namespace holdfast
