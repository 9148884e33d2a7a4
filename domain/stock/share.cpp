#include "holdfast/domain/stock/share.hpp"

#include <algorithm>
#include <utility>

namespace holdfast {
namespace {

/// A share is low at this fraction of what it was dealt.
constexpr units low_water_divisor = 8;

/// With fewer units than this elsewhere, a refill would cost more than it saves.
constexpr units refill_units_min = 64;

}  // namespace

share::share(pool_layout layout, pool_units own, pool_units ceiling)
    : layout_(std::move(layout)), own_(std::move(own)), dealt_(own_), ceiling_(std::move(ceiling)) {}

share::result share::take(const demand& wanted) {
  std::optional<portions> parts = allocate(layout_, ceiling_, wanted);
  if (!parts) return {verdict::refused};
  if (!covers(layout_, own_, *parts, wanted)) {
    add(ceiling_, *parts);
    return {verdict::undecided};
  }
  subtract(own_, *parts);
  return {verdict::granted, std::move(*parts)};
}

void share::note_return(const portions& parts, bool is_mine) {
  add(ceiling_, parts);
  if (is_mine) add(own_, parts);
}

bool share::is_overdrawn() const {
  return std::ranges::any_of(own_, [](units in_pool) { return in_pool < 0; });
}

bool share::is_running_low() const {
  for (std::size_t index = 0; index < own_.size(); ++index) {
    if (own_[index] < dealt_[index] / low_water_divisor &&
        ceiling_[index] - own_[index] >= refill_units_min) {
      return true;
    }
  }
  return false;
}

std::vector<pool_units> split_evenly(const pool_units& total, std::size_t count) {
  const auto ways = static_cast<units>(count);
  std::vector<pool_units> shares(count);
  for (units rank = 0; rank < ways; ++rank) {
    for (const units in_pool : total) {
      shares[rank].push_back(in_pool < 0 ? (rank == 0 ? in_pool : 0)
                                         : in_pool / ways + (rank < in_pool % ways ? 1 : 0));
    }
  }
  return shares;
}

}  // namespace holdfast
