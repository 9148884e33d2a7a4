#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "holdfast/domain/open_sku.hpp"
#include "holdfast/domain/slip.hpp"

namespace holdfast {

/// A row to append to the journal. It points into the slips, which must outlive it.
struct journal_row {
  const slip* origin = nullptr;
  /// The first row of each change stores the subject; the others only add movements.
  bool stores_subject = false;
  /// Without a quantity, nothing moved.
  units quantity = 0;
  std::string_view sku;
  std::string_view warehouse;
  account source = account::outside;
  account target = account::outside;
  motive why = motive::reserve;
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
struct books {
  instant now;
  const warehouse_priorities& priorities;
  /// A SKU that is missing here does not exist.
  open_skus skus;
  std::map<allowance_key, allowance> allowances;
  std::vector<journal_row> journal;
  /// They follow the other rows, in SKU order.
  std::vector<signal_row> signals;
  physical_moves physical;
  /// What rows of the journal point to, where their slip may not keep it.
  std::deque<std::string> texts;

  /// Appends a movement to the journal. The first row of a slip stores its subject.
  void note(const slip& each, motive why, const sku_name& sku, const warehouse_name& warehouse,
            account source, account target, units quantity);

  /// Stores the subject of a slip that has moved nothing.
  void note_unless_moved(const slip& each, motive why, const sku_name& sku = {});

  /// A SKU that does not exist yet has room.
  [[nodiscard]] std::optional<problem> check_room(const sku_name& sku, const warehouse_name& warehouse) const;
};

/// What must be read, or done, outside `post` for a batch.
struct batch_needs {
  /// Each once, in no order.
  std::vector<sku_name> skus;
  std::vector<slip*> with_customer;
  std::vector<posting::count*> counts;
  std::vector<slip*> sale_changes;
};

[[nodiscard]] batch_needs needs_of(std::span<slip* const> slips);

/// Adds the allowances that the slips need, at zero, for the ledger to fill in. The SKUs must be loaded.
void open_allowances(books& open, std::span<slip* const> slips);

}  // namespace holdfast
