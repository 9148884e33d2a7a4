#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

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

/// One SKU in one warehouse. Shortfall, safety and shared units follow from what is stored here, so they
/// cannot disagree with it.
struct warehouse_stock {
  warehouse_name warehouse;
  levels level;
  units safety_setting = 0;
  std::optional<std::int64_t> priority;
  /// In channel order. They never sum to more than `available()`.
  std::vector<quota> quotas;
  /// The `as_of` of the last count.
  std::optional<instant> counted_at;
  /// Always 0. Programs written against 0.1 may name it.
  std::int64_t number = 0;
  /// The latest time at which goods came or left. A count as of then, or later, has nothing to allow for.
  instant moved_at;

  [[nodiscard]] units shortfall() const;
  [[nodiscard]] units safety() const;
  [[nodiscard]] units available() const;
  [[nodiscard]] units shared() const;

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

  [[nodiscard]] warehouse_stock* find(const warehouse_name& warehouse);
  [[nodiscard]] const warehouse_stock* find(const warehouse_name& warehouse) const;

  /// Refuses to create a warehouse past the limit.
  [[nodiscard]] std::optional<problem> check_room(const warehouse_name& warehouse) const;
};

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

/// The priorities from the settings, for stock whose policy names none.
using warehouse_priorities = std::map<warehouse_name, std::int64_t>;

[[nodiscard]] std::int64_t priority_of(const warehouse_stock& stock, const warehouse_priorities& priorities);

/// Receives units or writes them off.
[[nodiscard]] std::optional<problem> adjust_on_hand(warehouse_stock& stock, units delta);

/// Holds units for a paid order whether or not they are there. They vanish from wherever they lie.
void overdraw(warehouse_stock& stock, units quantity);

/// Frees held units, of which `from_quota` came from the quota of `channel`.
void release(warehouse_stock& stock, account held_in, units quantity,
             const std::optional<channel_name>& channel, units from_quota);

void set_safety(warehouse_stock& stock, units setting);

/// Replaces the quotas, which must be in channel order.
[[nodiscard]] std::optional<problem> set_quotas(warehouse_stock& stock, std::vector<quota> quotas);

/// Dissolves the quotas whose time is up, and tells whether there were any.
bool end_quotas(warehouse_stock& stock, instant now);

}  // namespace holdfast
