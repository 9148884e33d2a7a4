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

/// One SKU in one warehouse.
struct shelf {
  [[nodiscard]] units held() const { return cart + ordered + paid; }
  [[nodiscard]] units shortfall() const { return std::max<units>(held() - on_hand, 0); }
  [[nodiscard]] units safety() const { return std::clamp<units>(on_hand - held(), 0, safety_setting); }
  [[nodiscard]] units available() const { return std::max<units>(on_hand - held() - safety_setting, 0); }

  /// Null unless the channel has a quota that is in force.
  [[nodiscard]] const channel_quota* quota_of(const std::optional<channel_name>& channel, instant now) const;
  [[nodiscard]] bounds shared(instant now) const;
  [[nodiscard]] bounds sellable(const std::optional<channel_name>& channel, instant now) const;

  /// Whether a count as of that time is older than the last one.
  [[nodiscard]] bool is_outdated(const std::optional<instant>& as_of) const {
    return as_of && as_of < counted_at;
  }

  /// What a count makes of `on_hand`.
  [[nodiscard]] units on_hand_after_count(units counted, const std::optional<instant>& as_of) const;

  void move(account source, account target, units quantity);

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
  std::int64_t priority = 0;
  quota_map quotas;
  std::optional<instant> counted_at;
  /// When goods came, and how many; negative if they left.
  std::vector<std::pair<instant, units>> physical_moves;
};

}  // namespace holdfast::testing::model
