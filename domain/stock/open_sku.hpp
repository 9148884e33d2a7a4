#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/domain/definitions/warehouse_book.hpp"
#include "holdfast/domain/journal/effects.hpp"
#include "holdfast/domain/journal/events.hpp"
#include "holdfast/domain/queues/sku_queues.hpp"
#include "holdfast/domain/stock/supply.hpp"

namespace holdfast {

struct signal_row {
  cause why = cause::sold_out;
  stock_signal signal;
};

/// What is the same for all SKUs of one commit.
struct opening {
  const warehouse_priorities& priorities;
  const warehouse_book& warehouses;
  instant now;
  /// The epoch to go to, should the present one have to end.
  holdfast::epoch fresh = epoch::none;
};

/// A SKU while a commit works on it. It changes the stock in place, and keeps track of what has changed.
class open_sku {
public:
  /// Ends the quotas whose time is up.
  open_sku(sku_stock& stock, sku_queues_ptr& queues, const opening& commit);

  [[nodiscard]] const sku_stock& stock() const { return *stock_; }
  /// A SKU comes to exist with its first warehouse.
  [[nodiscard]] bool exists() const { return !stock_->warehouses.empty(); }
  [[nodiscard]] bool is_changed() const { return is_changed_; }
  [[nodiscard]] bool is_epoch_raised() const { return stock_->epoch != first_epoch_; }
  [[nodiscard]] holdfast::epoch first_epoch() const { return first_epoch_; }
  [[nodiscard]] const warehouse_stock* find(const warehouse_name& warehouse) const {
    return stock_->find(warehouse);
  }

  [[nodiscard]] const pool_layout& layout();
  /// What a new request may have: the pools, less the offers to waiters. Whoever calls `hold` must lower it.
  [[nodiscard]] pool_units& unsold();

  /// Moves units from a pool to an account.
  void hold(portion part, account held_in);
  /// Notes that the buckets have deducted these units already. Of any others they hear when the commit ends.
  void spend_grant(const portions& parts);

  /// Moves held units to another account than `free`, which leaves the pools as they are.
  warehouse_stock& move_held(const warehouse_name& warehouse, account source, account target, units quantity);

  /// For any other change to a stock's levels, or to the units in its quotas. It is created if need be.
  [[nodiscard]] warehouse_stock& change(const warehouse_name& warehouse);
  /// For a change to anything in a stock.
  warehouse_stock& replace(warehouse_stock changed);
  void pin_buckets(int count);
  void set_components(std::vector<component> components);

  /// Null while nobody queues.
  [[nodiscard]] const sku_queues* queues() const { return queues_->get(); }
  /// Whether so many waiters are being served that nobody can tell what will be left.
  [[nodiscard]] bool is_serving_waiters();
  queue_ticket join(queue_place last);
  /// Returns the units that were on offer to the waiter, if it may `collect` them; else it just leaves.
  std::optional<portions> leave_waitlist(queue_ticket ticket, units quantity, bool collect);
  /// The stock's queue, served as far as its goods reach.
  [[nodiscard]] preorder_queue& preorders_in(const warehouse_name& warehouse);
  void restate_preorder(const warehouse_name& warehouse, const reservation_id& id, units waiting,
                        bool is_whole_cart);

  /// Voids every outstanding grant.
  void raise_epoch() { stock_->epoch = fresh_epoch_; }
  /// An epoch of which a grant has been found void in this commit, if any.
  [[nodiscard]] holdfast::epoch void_epoch() const { return void_epoch_; }
  void note_void_grant(holdfast::epoch granted_in) { void_epoch_ = granted_in; }

  /// Serves the queues with what has come free, and adds all that has changed besides the levels. Stops the
  /// process if a stock breaks a rule that no command may break.
  void conclude(std::vector<signal_row>& signals, commit_effects& effects, warehouse_book& warehouses);

  /// What the buckets have yet to hear of: units that went on sale and, negative, those that left without a
  /// grant. Meaningless once the epoch is raised.
  [[nodiscard]] portions news_for_buckets() const;

private:
  /// How much of one stock has changed.
  enum class extent : std::uint8_t { nothing, levels, settings, created };

  /// One stock as the commit found it.
  struct stock_note {
    extent changed = extent::nothing;
    bool was_low = false;
    bool had_spare = false;
    units shortfall = 0;
    units queued = 0;
  };

  std::size_t touch(const warehouse_name& warehouse);
  void mark(std::size_t warehouse, extent how_much);
  void make_offers();
  void serve_queues();
  void find_signals(std::vector<signal_row>& found) const;
  void find_effects(commit_effects& found, warehouse_book& warehouses) const;

  sku_stock* stock_;
  sku_queues_ptr* queues_;
  const warehouse_priorities* priorities_;
  const warehouse_book* warehouses_;
  holdfast::epoch first_epoch_;
  holdfast::epoch fresh_epoch_;
  holdfast::epoch void_epoch_ = epoch::none;
  bool is_new_;
  bool is_changed_ = false;
  bool is_pin_changed_ = false;
  bool is_layout_current_ = false;
  bool is_unsold_current_ = false;
  units first_available_ = 0;
  units first_waiting_;
  boost::container::small_vector<stock_note, 2> notes_;
  pool_layout layout_;
  pool_units unsold_;
  /// What the buckets have, with the grants that are on their way.
  pool_units dealt_;
};

/// The SKUs of one commit, in the order in which they were opened. Opening one moves the others.
class open_skus {
public:
  void reserve(std::size_t count) {
    skus_.reserve(count);
    places_.reserve(count);
  }

  /// There must be none of that name yet.
  void open(sku_stock& stock, sku_queues_ptr& queues, const opening& commit) {
    places_.emplace(stock.sku.text(), skus_.size());
    skus_.emplace_back(stock, queues, commit);
  }

  /// Whether it has been opened, even if it does not exist.
  [[nodiscard]] bool is_open(const sku_name& sku) const { return place_of(sku) < skus_.size(); }
  [[nodiscard]] open_sku& at(const sku_name& sku) { return skus_.at(place_of(sku)); }
  [[nodiscard]] const open_sku& at(const sku_name& sku) const { return skus_.at(place_of(sku)); }

  /// Null for a SKU that does not exist.
  [[nodiscard]] const open_sku* find(const sku_name& sku) const {
    const std::size_t place = place_of(sku);
    return place < skus_.size() && skus_[place].exists() ? &skus_[place] : nullptr;
  }
  [[nodiscard]] open_sku* find(const sku_name& sku) {
    return const_cast<open_sku*>(std::as_const(*this).find(sku));
  }
  [[nodiscard]] bool contains(const sku_name& sku) const { return find(sku) != nullptr; }

  [[nodiscard]] std::span<const open_sku> all() const { return skus_; }
  [[nodiscard]] std::span<open_sku> all() { return skus_; }

private:
  /// Past the end if it is not open. The rules tend to ask for one SKU several times in a row.
  [[nodiscard]] std::size_t place_of(const sku_name& sku) const {
    if (last_place_ < skus_.size() && skus_[last_place_].stock().sku == sku) return last_place_;
    const auto found = places_.find(sku.text());
    return last_place_ = found != places_.end() ? found->second : skus_.size();
  }

  mutable std::size_t last_place_ = 0;
  std::vector<open_sku> skus_;
  /// The names are those in the stocks, which do not move.
  boost::unordered_flat_map<std::string_view, std::size_t> places_;
};

}  // namespace holdfast
