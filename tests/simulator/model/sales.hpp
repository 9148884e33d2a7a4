#pragma once

#include "simulator/model/ruling.hpp"

namespace holdfast::testing::model {

[[nodiscard]] std::vector<sku_name> skus_of(const sale& rules);

/// The first time from `now` on at which every sale over these SKUs is open to the channel, if there is one.
[[nodiscard]] std::optional<instant> next_opening(const shop& state, const sku_sums& skus,
                                                  const std::optional<channel_name>& channel, instant now);

/// Adds what the sales' windows, and their need for a customer, hold against giving `hold` more of a SKU.
void add_refusals_at_entry(const situation& at, const booking& hold, const sku_name& sku, ruling& verdict);

/// Adds what their caps hold against it, if it gains and frees that much of each SKU.
void add_refusals_by_caps(const shop& before, const booking& hold, const sku_sums& growth, ruling& verdict);

/// Counts units that `hold` has gained against the caps, or gives back those that it has freed, for which
/// `growth` is negative.
void charge_allowances(shop& after, booking& hold, const sku_name& sku, units growth);

/// Shipped units keep their allowance used, whatever becomes of the rest.
void settle_shipped_charges(booking& hold);

/// The units of a voided parcel are held again, so a cancel gives their allowance back.
void restore_charges(booking& hold, const sku_name& sku, units quantity);

}  // namespace holdfast::testing::model
