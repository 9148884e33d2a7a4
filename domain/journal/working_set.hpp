#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "holdfast/domain/journal/batch_entry.hpp"
#include "holdfast/domain/stock/open_sku.hpp"

namespace holdfast {

/// A row to append to the journal. It points into the entries, which must outlive it.
struct journal_row {
  const batch_entry* origin = nullptr;
  /// The first row of each change stores the subject; the others only add movements.
  bool stores_subject = false;
  /// Without a quantity, nothing moved.
  units quantity = 0;
  std::string_view sku;
  std::string_view warehouse;
  account source = account::outside;
  account target = account::outside;
  cause why = cause::reserve;
};

/// What came into a warehouse, less what left, at each time. A count of an earlier time must allow for it.
using physical_moves = std::map<std::tuple<sku_name, warehouse_name, instant>, units>;

using allowance_key = std::pair<sale_serial, customer_id>;

/// What one customer has taken under one sale.
struct allowance {
  units taken = 0;
  bool is_changed = false;
};

/// The part of the ledger that one commit reads and changes.
struct working_set {
  instant now;
  const warehouse_priorities& priorities;
  /// A SKU that is missing here does not exist.
  open_skus skus;
  std::map<allowance_key, allowance> allowances;
  std::vector<journal_row> journal;
  /// They follow the other rows, in SKU order.
  std::vector<signal_row> signals;
  physical_moves physical;
  /// What rows of the journal point to, where their entry may not keep it.
  std::deque<std::string> texts;

  /// Appends a movement to the journal. The first row of an entry stores its subject.
  void note(const batch_entry& each, cause why, const sku_name& sku, const warehouse_name& warehouse,
            account source, account target, units quantity);

  /// Stores the subject of an entry that has moved nothing.
  void note_unless_moved(const batch_entry& each, cause why, const sku_name& sku = {});

  /// A SKU that does not exist yet has room.
  [[nodiscard]] std::optional<problem> check_room(const sku_name& sku, const warehouse_name& warehouse) const;
};

/// What must be read, or done, outside `post` for a batch.
struct batch_needs {
  /// Each once, in no order.
  std::vector<sku_name> skus;
  std::vector<batch_entry*> with_customer;
  std::vector<change::count*> counts;
  std::vector<batch_entry*> sale_changes;
};

[[nodiscard]] batch_needs needs_of(std::span<batch_entry* const> entries);

/// Adds the allowances that the entries need, at zero, for the ledger to fill in. The SKUs must be loaded.
void open_allowances(working_set& open, std::span<batch_entry* const> entries);

}  // namespace holdfast
