#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/domain/journal/events.hpp"
#include "holdfast/domain/stock/supply.hpp"

namespace holdfast {

struct signal_row {
  cause why = cause::sold_out;
  stock_signal signal;
};

/// A SKU's rows while a commit works on them.
class open_sku {
public:
  /// How much of a warehouse's stock has changed.
  enum class extent : std::uint8_t { nothing, held_units, anything };

  open_sku(std::unique_ptr<sku_stock> stock, const warehouse_priorities& priorities, instant now);
  open_sku(sku_stock stock, const warehouse_priorities& priorities, instant now)
      : open_sku(std::make_unique<sku_stock>(std::move(stock)), priorities, now) {}

  [[nodiscard]] const sku_stock& stock() const { return *stock_; }
  [[nodiscard]] std::unique_ptr<sku_stock> close() && { return std::move(stock_); }
  [[nodiscard]] extent changed(std::size_t warehouse) const { return changed_[warehouse]; }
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

  /// For any other change. The warehouse is created if need be.
  [[nodiscard]] warehouse_stock& change(const warehouse_name& warehouse, extent how_much = extent::anything);

  void pin_buckets(int count) { stock_->pinned_buckets = count; }

  /// Voids every outstanding grant. Needed whenever units leave a pool without a grant.
  void raise_epoch() { stock_->epoch = next(first_epoch_); }

  /// The latest epoch of which a grant has been found void in this commit.
  [[nodiscard]] holdfast::epoch void_epoch() const { return void_epoch_; }
  void note_void_grant(holdfast::epoch granted_in) { void_epoch_ = std::max(void_epoch_, granted_in); }

  /// The units that went on sale, which the buckets have yet to hear of. Meaningless once the epoch is
  /// raised.
  [[nodiscard]] portions freed() const;

  /// Adds the lines that the SKU has crossed since it was opened.
  void find_signals(std::vector<signal_row>& found) const;

private:
  std::unique_ptr<sku_stock> stock_;
  holdfast::epoch first_epoch_;
  holdfast::epoch void_epoch_ = epoch::none;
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
  open_sku& add(open_sku sku) {
    places_.emplace(sku.stock().sku.text(), skus_.size());
    return skus_.emplace_back(std::move(sku));
  }

  [[nodiscard]] const open_sku* find(const sku_name& sku) const {
    const auto found = places_.find(sku.text());
    return found != places_.end() ? &skus_[found->second] : nullptr;
  }

  [[nodiscard]] open_sku& at(const sku_name& sku) { return skus_[places_.at(sku.text())]; }
  [[nodiscard]] bool contains(const sku_name& sku) const { return find(sku) != nullptr; }

  [[nodiscard]] std::span<open_sku> all() { return skus_; }

private:
  std::vector<open_sku> skus_;
  /// The names are those in the stocks, which do not move.
  boost::unordered_flat_map<std::string_view, std::size_t> places_;
};

}  // namespace holdfast
