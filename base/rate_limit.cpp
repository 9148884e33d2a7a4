#include "holdfast/base/rate_limit.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace holdfast {

rate_limiter::rate_limiter(rate limit, std::size_t keys_max) : keys_max_(keys_max) {
  if (limit.per_second == 0) return;
  interval_ = std::chrono::ceil<duration>(std::chrono::duration<double>{1 / limit.per_second});
  const std::int64_t burst = limit.burst > 0 ? limit.burst : std::max(std::llround(limit.per_second), 1LL);
  tolerance_ = interval_ * (burst - 1);
}

rate_limiter::duration rate_limiter::wait_for(const std::string& key, duration now) {
  if (interval_ == duration::zero()) return {};
  return std::max(full_at(key, now) - tolerance_ - now, duration::zero());
}

void rate_limiter::spend(const std::string& key, duration now) {
  if (interval_ == duration::zero()) return;
  duration& full = full_at(key, now);
  full = std::max(full, now) + interval_;
}

rate_limiter::duration& rate_limiter::full_at(const std::string& key, duration now) {
  if (const auto found = recent_.find(key); found != recent_.end()) return found->second;
  const auto older = older_.find(key);
  const duration full = older == older_.end() ? now : older->second;
  // A key that sat out a whole turn has a full bucket, unless the turn came early for want of room.
  if (recent_.size() >= keys_max_ / 2 || now - turned_at_ >= tolerance_ + interval_) {
    older_ = std::exchange(recent_, {});
    turned_at_ = now;
  }
  return recent_[key] = full;
}

}  // namespace holdfast
