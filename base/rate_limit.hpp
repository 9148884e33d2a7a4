#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>

#include <boost/unordered/unordered_flat_map.hpp>

namespace holdfast {

struct rate {
  /// 0 means no limit.
  double per_second = 0;
  /// How many may come at once. 0 means one second's worth, and at least one.
  std::int64_t burst = 0;
};

/// A token bucket for each key. Each is kept as the one time at which it will be full again.
///
/// The table is bounded: past `keys_max` it forgets the keys that have been quiet the longest, and they start
/// again with a full bucket. Time is any steady clock's.
class rate_limiter {
public:
  using duration = std::chrono::nanoseconds;

  rate_limiter(rate limit, std::size_t keys_max);

  /// How long until `key` has a token: zero if it has one now.
  [[nodiscard]] duration wait_for(const std::string& key, duration now);

  void spend(const std::string& key, duration now);

  [[nodiscard]] std::size_t size() const { return recent_.size() + older_.size(); }

private:
  duration interval_{};
  duration tolerance_{};
  std::size_t keys_max_;
  duration turned_at_{};
  boost::unordered_flat_map<std::string, duration> recent_;
  boost::unordered_flat_map<std::string, duration> older_;

  [[nodiscard]] duration& full_at(const std::string& key, duration now);
};

}  // namespace holdfast
