#pragma once

#include "simulator/model/shop.hpp"

namespace holdfast::testing::model {

using warehouse_sums = std::map<warehouse_name, units>;

/// One stock's available units, if it is known exactly how they lie.
struct unsold_units {
  [[nodiscard]] units sellable(const std::optional<channel_name>& channel) const;

  /// From the channel's quota, then the shared units, then what the other quotas lend.
  void take(const std::optional<channel_name>& channel, units quantity);

  units shared = 0;
  /// Those that are in force.
  std::map<channel_name, quota> quotas;
};

/// What comes of going through a SKU's wait-list in order, passing over those who cannot be filled.
struct offers {
  std::map<reservation_id, warehouse_sums> offered;
  /// What is then left for newcomers.
  std::map<warehouse_name, unsold_units> rest;
};

/// One for each way in which the units may lie among the quotas. Between commits there is only one.
[[nodiscard]] std::vector<offers> possible_offers(const shop& state, const sku_name& sku, instant now);

/// The allocation rule: the first warehouse that can fill the line alone, or else all of them in order. They
/// may have too little.
[[nodiscard]] warehouse_sums allocation_of(units quantity,
                                           const std::vector<std::pair<warehouse_name, units>>& in_order);

}  // namespace holdfast::testing::model
