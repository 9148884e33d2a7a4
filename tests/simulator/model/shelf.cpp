#include "simulator/model/shelf.hpp"

namespace holdfast::testing::model {
namespace {

units less_or_none(units figure, units less) {
  return std::max<units>(figure - less, 0);
}

bool is_overdue(const delivery& expected, instant now) {
  return expected.expected_at && *expected.expected_at < now;
}

}  // namespace

quota_map exactly(const std::vector<quota>& quotas) {
  quota_map known;
  for (const quota& each : quotas)
    known[each.channel] = {{each.unsold, each.unsold}, each.keep, each.borrow, each.until};
  return known;
}

units shelf::queued() const {
  units sum = 0;
  for (const queue_entry& each : queue) sum += each.quantity;
  return sum;
}

units shelf::queued_for(const reservation_id& id) const {
  units sum = 0;
  for (const queue_entry& each : queue) sum += each.id == id ? each.quantity : 0;
  return sum;
}

units shelf::incoming() const {
  units sum = 0;
  for (const auto& [name, each] : deliveries) sum += each.quantity;
  return sum;
}

const channel_quota* shelf::quota_of(const std::optional<channel_name>& channel, instant now) const {
  const auto found = channel ? quotas.find(*channel) : quotas.end();
  return found != quotas.end() && found->second.is_in_force(now) ? &found->second : nullptr;
}

bounds shelf::outside_quotas(instant now) const {
  bounds set_aside;
  for (const auto& [channel, each] : quotas) {
    if (each.is_in_force(now)) set_aside += each.unsold;
  }
  return {less_or_none(surplus(), set_aside.most), less_or_none(surplus(), set_aside.least)};
}

bounds shelf::sellable(const std::optional<channel_name>& channel, instant now) const {
  if (!sells) return {};
  if (const channel_quota* own = quota_of(channel, now); own != nullptr && !own->borrow) return own->unsold;
  bounds kept;
  for (const auto& [other, each] : quotas) {
    if (other == channel || !each.is_in_force(now)) continue;
    kept += {std::min(each.unsold.least, each.keep), std::min(each.unsold.most, each.keep)};
  }
  return {less_or_none(surplus(), kept.most), less_or_none(surplus(), kept.least)};
}

units shelf::to_come(const std::optional<channel_name>& channel, instant now) const {
  if (const channel_quota* own = quota_of(channel, now); own != nullptr && !own->borrow) return 0;
  units expected = 0;
  for (const auto& [name, each] : deliveries) expected += is_overdue(each, now) ? 0 : each.quantity;
  return less_or_none(expected, queued() + missing());
}

std::optional<instant> shelf::date_for_next(units wanted, instant now) const {
  std::map<instant, units> by_date;
  for (const auto& [name, each] : deliveries) {
    if (each.expected_at && !is_overdue(each, now)) by_date[*each.expected_at] += each.quantity;
  }
  units uncovered = missing() + queued() + wanted;
  for (const auto& [date, quantity] : by_date) {
    uncovered -= quantity;
    if (uncovered <= 0) return date;
  }
  return std::nullopt;
}

units shelf::on_hand_after_count(units counted, const std::optional<instant>& as_of) const {
  if (is_outdated(as_of)) return on_hand;
  for (const auto& [at, quantity] : physical_moves) counted += as_of && at > *as_of ? quantity : 0;
  return std::max<units>(counted, 0);
}

void shelf::move(account source, account target, units quantity) {
  const auto gain_of = [&](account where) {
    return (where == target ? quantity : 0) - (where == source ? quantity : 0);
  };
  on_hand -= gain_of(account::outside);
  cart += gain_of(account::cart);
  ordered += gain_of(account::ordered);
  paid += gain_of(account::paid);
}

units shelf::serve_queue(units gained) {
  const units served = std::max<units>(std::min({gained, spare(), queued()}), 0);
  units rest = served;
  for (queue_entry& each : queue) {
    const units part = std::min(rest, each.quantity);
    each.quantity -= part;
    rest -= part;
  }
  std::erase_if(queue, [](const queue_entry& each) { return each.quantity == 0; });
  return served;
}

void shelf::leave_queue(const reservation_id& id, units quantity) {
  for (std::size_t behind = queue.size(); behind > 0; --behind) {
    queue_entry& each = queue[behind - 1];
    const units part = each.id == id ? std::min(quantity, each.quantity) : 0;
    each.quantity -= part;
    quantity -= part;
  }
  std::erase_if(queue, [](const queue_entry& each) { return each.quantity == 0; });
}

void shelf::allow_for_grant(const std::optional<channel_name>& channel, units quantity, instant now) {
  const channel_quota* own = quota_of(channel, now);
  const bool may_borrow = own == nullptr || own->borrow;
  for (auto& [other, each] : quotas) {
    auto& [least, most] = each.unsold;
    if (&each == own) {
      least = less_or_none(least, quantity);
      most -= may_borrow ? 0 : quantity;
    } else if (may_borrow) {
      least = std::max(least - quantity, std::min(least, each.keep));
    }
    most = std::min(most, surplus());
  }
}

void shelf::allow_for_forced_grant(units quantity) {
  for (auto& [channel, each] : quotas)
    each.unsold = {less_or_none(each.unsold.least, quantity), std::min(each.unsold.most, surplus())};
}

void shelf::allow_for_release(const std::optional<channel_name>& channel, units gained) {
  if (channel && quotas.contains(*channel)) quotas.at(*channel).unsold.most += gained;
}

/// The quotas lose only what the shared units cannot cover.
void shelf::allow_for_loss() {
  units set_aside = 0;
  for (const auto& [channel, each] : quotas) set_aside += each.unsold.most;
  allow_for_forced_grant(less_or_none(set_aside, surplus()));
}

}  // namespace holdfast::testing::model
