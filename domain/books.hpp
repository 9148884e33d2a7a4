#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/domain/slip.hpp"

namespace holdfast {

struct signal_row {
  motive why = motive::sold_out;
  stock_signal signal;
};

/// A SKU's rows while a commit works on them.
class open_sku {
public:
  open_sku(sku_stock stock, const warehouse_priorities& priorities, instant now);

  [[nodiscard]] const sku_stock& stock() const { return stock_; }
  [[nodiscard]] bool is_changed(std::size_t warehouse) const { return changed_[warehouse]; }
  [[nodiscard]] bool is_epoch_raised() const { return stock_.epoch != first_epoch_; }
  [[nodiscard]] holdfast::epoch first_epoch() const { return first_epoch_; }

  /// The pools, less what has been taken. Only current until something else changes the stock.
  [[nodiscard]] const pool_layout& layout() const { return layout_; }
  [[nodiscard]] const pool_units& unsold() const { return unsold_; }

  [[nodiscard]] const warehouse_stock* find(const warehouse_name& warehouse) {
    return stock_.find(warehouse);
  }

  /// Holds granted units.
  void take(portion part, account held_in);

  /// For any other change. The warehouse is created if need be.
  [[nodiscard]] warehouse_stock& change(const warehouse_name& warehouse);

  void pin_buckets(int count) { stock_.pinned_buckets = count; }

  /// Voids every outstanding grant. Needed whenever units leave a pool without a grant.
  void raise_epoch() { stock_.epoch = next(first_epoch_); }

  /// The latest epoch of which a grant has been found void in this commit.
  [[nodiscard]] holdfast::epoch void_epoch() const { return void_epoch_; }
  void note_void_grant(holdfast::epoch granted_in) { void_epoch_ = std::max(void_epoch_, granted_in); }

  /// The units that went on sale, which the buckets have yet to hear of. Meaningless once the epoch is
  /// raised.
  [[nodiscard]] portions freed() const;

  /// Adds the lines that the SKU has crossed since it was opened.
  void find_signals(std::vector<signal_row>& found) const;

private:
  sku_stock stock_;
  holdfast::epoch first_epoch_;
  holdfast::epoch void_epoch_ = epoch::none;
  units first_available_ = 0;
  std::map<warehouse_name, units> first_shortfalls_;
  std::vector<bool> changed_;
  pool_layout layout_;
  pool_units unsold_;
};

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
  boost::unordered_flat_map<sku_name, open_sku> skus;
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
  [[nodiscard]] std::optional<problem> check_room(const sku_name& sku, const warehouse_name& warehouse);
};

/// The SKUs whose rows the slips need, in key order.
[[nodiscard]] std::vector<sku_name> skus_needed(std::span<const slip> slips);

/// Adds the allowances that the slips need, at zero, for the ledger to fill in. The SKUs must be loaded.
void open_allowances(books& open, std::span<const slip> slips);

}  // namespace holdfast
