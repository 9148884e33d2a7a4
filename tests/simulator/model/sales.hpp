#pragma once

#include "simulator/model/ruling.hpp"

namespace holdfast::testing::model {

[[nodiscard]] ruling rule_on_sale(const situation& at, const put_sale& request);
[[nodiscard]] ruling rule_on_sale(const situation& at, const delete_sale& request);

/// Whether they are the same to a caller, who does not see `serial`.
[[nodiscard]] bool have_same_terms(const sale& one, const sale& other);

/// Adds what the sales' windows, and their need for a customer, hold against giving `hold` more of a SKU.
void add_refusals_at_entry(const situation& at, const booking& hold, const sku_name& sku, ruling& verdict);

/// Adds what their caps hold against giving it `growth` more.
void add_refusals_by_cap(const shop& before, const booking& hold, const sku_name& sku, units growth,
                         ruling& verdict);

/// Counts units that `hold` has gained against the caps, or gives back those that it has freed, for which
/// `growth` is negative.
void charge_allowances(shop& after, booking& hold, const sku_name& sku, units growth);

/// Shipped units keep their allowance used for good.
void settle_shipped_charges(booking& hold);

}  // namespace holdfast::testing::model
