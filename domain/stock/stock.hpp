#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "holdfast/domain/definitions/kit.hpp"
#include "holdfast/domain/definitions/warehouse.hpp"
#include "holdfast/domain/names.hpp"
#include "holdfast/domain/problem.hpp"
#include "holdfast/domain/sales/sale.hpp"
#include "holdfast/domain/values.hpp"

namespace holdfast {

/// Where a unit can be. Every change of stock is a movement between two accounts.
enum class account : std::uint8_t { outside, free, cart, ordered, paid };

[[nodiscard]] std::string_view to_text(account where);
[[nodiscard]] std::optional<account> parse_account(std::string_view text);

/// What the movements of one SKU in one warehouse sum to.
struct levels {
  units on_hand = 0;
  units cart = 0;
  units ordered = 0;
  units paid = 0;

  [[nodiscard]] units held() const { return cart + ordered + paid; }

  /// Negative in a shortfall.
  [[nodiscard]] units free() const { return on_hand - held(); }

  /// 0 for an account that holds nothing for a buyer.
  [[nodiscard]] units held_in(account where) const;

  void move(account source, account target, units quantity);
  levels& operator+=(const levels& other);
  friend bool operator==(const levels&, const levels&) = default;
};

/// Available units that are set aside for one channel.
struct quota {
  channel_name channel;
  units unsold = 0;
  /// Other channels may take what is above this.
  units keep = 0;
  /// Whether the channel may take units from outside its quota.
  bool borrow = true;
  std::optional<instant> until;

  friend bool operator==(const quota&, const quota&) = default;
};

/// Units that are still to come to one stock.
struct delivery {
  delivery_name name;
  units quantity = 0;
  /// Without one, it is a plain ceiling on backorders.
  std::optional<instant> expected_at;

  friend bool operator==(const delivery&, const delivery&) = default;
};

/// One SKU in one warehouse. Shortfall, safety and shared units follow from what is stored here, so they
/// cannot disagree with it.
struct warehouse_stock {
  warehouse_name warehouse;
  levels level;
  units safety_setting = 0;
  std::optional<std::int64_t> priority;
  /// In channel order. They never sum to more than `surplus()`.
  std::vector<quota> quotas;
  /// The `as_of` of the last count.
  std::optional<instant> counted_at;
  /// Always 0. Programs written against 0.1 may name it.
  std::int64_t number = 0;
  /// The latest time at which goods came or left. A count as of then, or later, has nothing to allow for.
  instant moved_at;

  /// The `available` at or below which the stock is low.
  std::optional<units> low_at;
  /// How many of the held units are pre-orders that have yet to be served. They touch nothing on the shelf.
  units queued = 0;
  /// By date, undated last.
  std::vector<delivery> deliveries;
  /// The warehouse's definition. It is not stored with the stock.
  warehouse_rules rules;
  /// What waiters are about to get of the shared units, and then of each quota. Usually empty, and never
  /// stored.
  std::vector<units> offered;

  /// What is on the shelf and not held. Negative if held units are missing from it.
  [[nodiscard]] units spare() const { return level.free() + queued; }
  [[nodiscard]] units missing() const { return std::max<units>(-spare(), 0); }
  /// What `available` and `shared` are while the warehouse sells.
  [[nodiscard]] units surplus() const { return std::max<units>(spare() - safety_setting, 0); }
  [[nodiscard]] units unassigned() const;
  /// 0 is the shared pool, and the quotas follow.
  [[nodiscard]] units offered_of(std::size_t pool) const { return pool < offered.size() ? offered[pool] : 0; }

  [[nodiscard]] bool sells() const { return !rules.stored || rules.stored->sells; }
  [[nodiscard]] units incoming() const;
  [[nodiscard]] units backordered() const { return queued > 0 ? std::min(queued, incoming()) : 0; }
  [[nodiscard]] units shortfall() const { return missing() + queued - backordered(); }
  [[nodiscard]] units safety() const { return sells() ? std::clamp<units>(spare(), 0, safety_setting) : 0; }
  [[nodiscard]] units available() const { return sells() ? surplus() : 0; }
  [[nodiscard]] units shared() const { return sells() ? unassigned() : 0; }
  [[nodiscard]] units unsellable() const { return sells() ? 0 : std::max<units>(spare(), 0); }
  [[nodiscard]] bool is_low() const { return low_at && available() <= *low_at; }

  /// Whether the last count saw what happened at that time.
  [[nodiscard]] bool was_counted_since(const std::optional<instant>& time) const {
    return time && time <= counted_at;
  }

  /// Whether no figure is negative, and the quotas fit into what is available.
  [[nodiscard]] bool is_sound() const;

  friend bool operator==(const warehouse_stock&, const warehouse_stock&) = default;
};

/// All that the ledger knows of a SKU now.
struct sku_stock {
  sku_name sku;
  holdfast::epoch epoch = epoch::none;
  /// 0 lets the quota manager choose.
  int pinned_buckets = 0;
  /// In name order.
  std::vector<warehouse_stock> warehouses;
  /// Only in the answer to `read_policies`.
  std::vector<sale> sales;
  /// The units that the wait-list asks for.
  units waiting = 0;
  /// A kit has these, and no warehouses.
  std::vector<component> components;

  [[nodiscard]] warehouse_stock* find(const warehouse_name& warehouse);
  [[nodiscard]] const warehouse_stock* find(const warehouse_name& warehouse) const;

  /// Refuses to create a warehouse past the limit.
  [[nodiscard]] std::optional<problem> check_room(const warehouse_name& warehouse) const;
};

/// Visits the SKU's stocks in `warehouses`, which are in name order, or with none, all.
template <class Visit>
void for_each_stock(const sku_stock& stock, std::span<const warehouse_name> warehouses, Visit visit) {
  if (warehouses.empty()) std::ranges::for_each(stock.warehouses, visit);
  if (warehouses.size() > stock.warehouses.size()) {
    for (const warehouse_stock& local : stock.warehouses) {
      if (std::ranges::binary_search(warehouses, local.warehouse)) visit(local);
    }
    return;
  }
  for (const warehouse_name& name : warehouses) {
    if (const warehouse_stock* local = stock.find(name)) visit(*local);
  }
}

/// What a count did to one stock's `on_hand`.
struct count_effect {
  units before = 0;
  units after = 0;
  units held = 0;
  /// It was older than the last one.
  bool is_ignored = false;
  /// An earlier try had applied it.
  bool is_repeated = false;
};

/// The effect of a count that changes nothing.
[[nodiscard]] count_effect unmoved(const levels& level);

/// The priorities from the settings, for stock whose policy and definition name none.
using warehouse_priorities = std::map<warehouse_name, std::int64_t>;

[[nodiscard]] std::int64_t priority_of(const warehouse_stock& stock, const warehouse_priorities& priorities);

/// Gives the queue as many as it can use of `gained` units that have just come free or become shared. What is
/// missing from the shelf comes first.
void serve_queue(warehouse_stock& stock, units gained);

/// Receives units or writes them off.
[[nodiscard]] std::optional<problem> adjust_on_hand(warehouse_stock& stock, units delta);

/// Holds units for a paid order whether or not they are there. They vanish from wherever they lie.
void overdraw(warehouse_stock& stock, units quantity);

/// Frees held units that are not in the queue, of which `from_quota` came from the quota of `channel`.
void release(warehouse_stock& stock, account held_in, units quantity,
             const std::optional<channel_name>& channel, units from_quota);

void set_safety(warehouse_stock& stock, units setting);

/// Replaces the quotas, which must be in channel order.
[[nodiscard]] std::optional<problem> set_quotas(warehouse_stock& stock, std::vector<quota> quotas);

/// `instant::max()` if none has an end.
[[nodiscard]] instant next_quota_end(const warehouse_stock& stock);

/// Dissolves the quotas whose time is up, and tells whether there were any.
bool end_quotas(warehouse_stock& stock, instant now);

}  // namespace holdfast
