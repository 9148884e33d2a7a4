#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "holdfast/domain/stock/stock.hpp"

namespace holdfast::testing::model {

/// A figure that the model knows only roughly. The journal does not say which quota a unit came from, so
/// inside a commit the quotas, and what follows from them, are known only within bounds.
struct bounds {
  units least = 0;
  units most = 0;

  [[nodiscard]] bool contains(units figure) const { return least <= figure && figure <= most; }

  bounds& operator+=(const bounds& other) {
    least += other.least;
    most += other.most;
    return *this;
  }

  friend bool operator==(const bounds&, const bounds&) = default;
};

struct channel_quota {
  bounds unsold;
  units keep = 0;
  bool borrow = true;
  std::optional<instant> until;

  [[nodiscard]] bool is_in_force(instant now) const { return !until || now < *until; }

  friend bool operator==(const channel_quota&, const channel_quota&) = default;
};

using quota_map = std::map<channel_name, channel_quota>;

[[nodiscard]] quota_map exactly(const std::vector<quota>& quotas);

/// Pre-ordered units that joined a queue together.
struct queue_entry {
  reservation_id id;
  units quantity = 0;
  std::optional<instant> expected_at;
};

/// One SKU in one warehouse.
struct shelf {
  [[nodiscard]] units held() const { return cart + ordered + paid; }
  [[nodiscard]] units queued() const;
  [[nodiscard]] units queued_for(const reservation_id& id) const;
  [[nodiscard]] units incoming() const;

  /// On the shelf and not held. Negative if held units are missing from it.
  [[nodiscard]] units spare() const { return on_hand - held() + queued(); }
  [[nodiscard]] units missing() const { return std::max<units>(-spare(), 0); }
  /// What is available, or would be if the warehouse sold.
  [[nodiscard]] units surplus() const { return std::max<units>(spare() - safety_setting, 0); }

  [[nodiscard]] units backordered() const { return std::min(queued(), incoming()); }
  [[nodiscard]] units shortfall() const { return missing() + queued() - backordered(); }
  [[nodiscard]] units safety() const { return sells ? std::clamp<units>(spare(), 0, safety_setting) : 0; }
  [[nodiscard]] units available() const { return sells ? surplus() : 0; }
  [[nodiscard]] units unsellable() const { return sells ? 0 : std::max<units>(spare(), 0); }

  /// Null unless the channel has a quota that is in force.
  [[nodiscard]] const channel_quota* quota_of(const std::optional<channel_name>& channel, instant now) const;
  /// What is shared, or would be if the warehouse sold.
  [[nodiscard]] bounds outside_quotas(instant now) const;
  [[nodiscard]] bounds shared(instant now) const { return sells ? outside_quotas(now) : bounds{}; }
  /// Waiters aside.
  [[nodiscard]] bounds sellable(const std::optional<channel_name>& channel, instant now) const;

  /// How many more units the deliveries offer to a pre-order.
  [[nodiscard]] units to_come(const std::optional<channel_name>& channel, instant now) const;
  /// The date of the delivery that covers the last of that many more units in the queue.
  [[nodiscard]] std::optional<instant> date_for_next(units wanted, instant now) const;

  /// Whether the last count saw what happened at that time.
  [[nodiscard]] bool was_counted_since(const std::optional<instant>& time) const {
    return time && time <= counted_at;
  }

  /// Whether a count as of that time is older than the last one.
  [[nodiscard]] bool is_outdated(const std::optional<instant>& as_of) const {
    return as_of && as_of < counted_at;
  }

  /// What a count makes of `on_hand`.
  [[nodiscard]] units on_hand_after_count(units counted, const std::optional<instant>& as_of) const;

  void move(account source, account target, units quantity);

  /// Gives the oldest pre-orders what they can use of units that have just come, been freed or become
  /// shared, after those that were missing. Returns how many that was.
  units serve_queue(units gained);
  /// The reservation's newest units leave first.
  void leave_queue(const reservation_id& id, units quantity);

  // Each of these follows a change of what is available, and widens the quotas' bounds to allow for it.
  void allow_for_grant(const std::optional<channel_name>& channel, units quantity, instant now);
  void allow_for_forced_grant(units quantity);
  void allow_for_release(const std::optional<channel_name>& channel, units gained);
  void allow_for_loss();

  units on_hand = 0;
  units cart = 0;
  units ordered = 0;
  units paid = 0;
  units safety_setting = 0;
  std::optional<std::int64_t> priority;
  std::optional<units> low_at;
  /// As the warehouse is defined.
  bool sells = true;
  quota_map quotas;
  std::optional<instant> counted_at;
  /// When goods came, and how many; negative if they left.
  std::vector<std::pair<instant, units>> physical_moves;
  std::map<delivery_name, delivery> deliveries;
  /// Oldest first.
  std::vector<queue_entry> queue;
  /// How many more units a policy of this commit may have given the queue, since the quotas were not known.
  units perhaps_served = 0;
};

}  // namespace holdfast::testing::model
