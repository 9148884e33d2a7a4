#pragma once

#include <map>
#include <span>
#include <vector>

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/domain/journal/effects.hpp"
#include "holdfast/domain/journal/events.hpp"
#include "holdfast/domain/stock/supply.hpp"

namespace holdfast {

struct signal_row {
  cause why = cause::sold_out;
  stock_signal signal;
};

/// A SKU while a commit works on it. It changes the stock in place, and keeps track of what has changed.
class open_sku {
public:
  /// Ends the quotas whose time is up. `fresh` is the epoch to go to, should the present one have to end.
  open_sku(sku_stock& stock, const warehouse_priorities& priorities, instant now, holdfast::epoch fresh);

  [[nodiscard]] const sku_stock& stock() const { return *stock_; }
  /// A SKU comes to exist with its first warehouse.
  [[nodiscard]] bool exists() const { return !stock_->warehouses.empty(); }
  [[nodiscard]] bool is_changed() const { return is_changed_; }
  [[nodiscard]] bool is_epoch_raised() const { return stock_->epoch != first_epoch_; }
  [[nodiscard]] holdfast::epoch first_epoch() const { return first_epoch_; }

  /// The pools, less what has been taken. Only current until something else changes the stock.
  [[nodiscard]] const pool_layout& layout() const { return layout_; }
  [[nodiscard]] const pool_units& unsold() const { return unsold_; }

  [[nodiscard]] const warehouse_stock* find(const warehouse_name& warehouse) const {
    return stock_->find(warehouse);
  }

  /// Holds granted units.
  void take(portion part, account held_in);

  /// For any other change to a stock's levels, or to the units in its quotas. It is created if need be.
  [[nodiscard]] warehouse_stock& change(const warehouse_name& warehouse);

  /// For a change to anything in a stock.
  warehouse_stock& replace(warehouse_stock changed);

  void pin_buckets(int count);

  /// Voids every outstanding grant. Needed whenever units leave a pool without a grant.
  void raise_epoch() { stock_->epoch = fresh_epoch_; }

  /// An epoch of which a grant has been found void in this commit, if any.
  [[nodiscard]] holdfast::epoch void_epoch() const { return void_epoch_; }
  void note_void_grant(holdfast::epoch granted_in) { void_epoch_ = granted_in; }

  /// The units that went on sale, which the buckets have yet to hear of. Meaningless once the epoch is
  /// raised.
  [[nodiscard]] portions freed() const;

  /// Adds the lines that the SKU has crossed since it was opened.
  void find_signals(std::vector<signal_row>& found) const;

  /// Adds what has changed besides the levels.
  void find_effects(commit_effects& found) const;

  /// Stops the process if a changed stock breaks a rule that no command may break.
  void check_invariants() const;

private:
  /// How much of one stock has changed.
  enum class extent : std::uint8_t { nothing, levels, settings, created };

  std::size_t touch(const warehouse_name& warehouse);
  void mark(std::size_t warehouse, extent how_much);

  sku_stock* stock_;
  holdfast::epoch first_epoch_;
  holdfast::epoch fresh_epoch_;
  holdfast::epoch void_epoch_ = epoch::none;
  bool is_new_;
  bool is_changed_ = false;
  bool is_pin_changed_ = false;
  units first_available_ = 0;
  std::map<warehouse_name, units> first_shortfalls_;
  boost::container::small_vector<extent, 8> changed_;
  pool_layout layout_;
  pool_units unsold_;
};

/// The SKUs of one commit, in the order in which they were opened. Opening one moves the others.
class open_skus {
public:
  void reserve(std::size_t count) {
    skus_.reserve(count);
    places_.reserve(count);
  }

  /// There must be none of that name yet.
  void open(sku_stock& stock, const warehouse_priorities& priorities, instant now, epoch fresh) {
    places_.emplace(stock.sku.text(), skus_.size());
    skus_.emplace_back(stock, priorities, now, fresh);
  }

  /// Whether it has been opened, even if it does not exist.
  [[nodiscard]] bool is_open(const sku_name& sku) const { return places_.contains(sku.text()); }
  [[nodiscard]] open_sku& at(const sku_name& sku) { return skus_[places_.at(sku.text())]; }

  /// Null for a SKU that does not exist.
  [[nodiscard]] const open_sku* find(const sku_name& sku) const {
    const auto found = places_.find(sku.text());
    return found != places_.end() && skus_[found->second].exists() ? &skus_[found->second] : nullptr;
  }
  [[nodiscard]] bool contains(const sku_name& sku) const { return find(sku) != nullptr; }

  [[nodiscard]] std::span<const open_sku> all() const { return skus_; }

private:
  std::vector<open_sku> skus_;
  /// The names are those in the stocks, which do not move.
  boost::unordered_flat_map<std::string_view, std::size_t> places_;
};

}  // namespace holdfast
