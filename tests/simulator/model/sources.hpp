#pragma once

#include "simulator/model/ruling.hpp"

namespace holdfast::testing::model {

/// What one warehouse has of one SKU for one request.
struct source {
  warehouse_name warehouse;
  bounds on_shelf;
  /// 0 unless it is a pre-order.
  units to_come = 0;
};

/// Whether what the waiters could use is left out.
enum class waiters : std::uint8_t { go_first, are_ignored };

/// The SKU's stocks that a request may use, in its order of preference.
[[nodiscard]] std::vector<source> sources_of(const shop& state, const sku_name& sku,
                                             const std::optional<channel_name>& channel,
                                             const source_options& options, instant now, waiters turn);

using source_map = std::map<sku_name, std::vector<source>>;

[[nodiscard]] units wanted_in(const line_sums& wanted, const sku_name& sku,
                              const std::optional<warehouse_name>& warehouse);

/// How much of its lines of one SKU a request could have.
[[nodiscard]] bounds obtainable_from(const std::vector<source>& sources, const line_sums& wanted,
                                     const sku_name& sku);

/// Where a request's units come from.
struct allocation {
  stock_sums from_shelves;
  stock_sums from_deliveries;

  friend bool operator==(const allocation&, const allocation&) = default;
};

/// The first warehouse, by the preference of the SKU `leading`, whose shelves have all the lines that name
/// none.
[[nodiscard]] std::optional<warehouse_name> single_warehouse_for(const line_sums& wanted,
                                                                 const source_map& sources,
                                                                 const sku_name& leading);

/// What the rule gives if no race comes into it. The sources must be known exactly, and have enough. With
/// `single`, the lines that name no warehouse go there.
[[nodiscard]] allocation allocation_by_rule(const line_sums& wanted, const source_map& sources,
                                            const std::optional<warehouse_name>& single);

}  // namespace holdfast::testing::model
