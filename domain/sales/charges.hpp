#pragma once

#include <optional>

#include "holdfast/domain/journal/working_set.hpp"

// What reservations take of their customers' allowances.

namespace holdfast {

/// Whether the sales admit what a `take` adds. `before` is the reservation that an edit changes.
[[nodiscard]] std::optional<problem> check_sales(const working_set& open, const change::take& take,
                                                 const reservation* before);

/// Counts units of a SKU against the caps of the sales that govern them now.
void charge_sales(working_set& open, reservation& hold, const sku_name& sku, units quantity);

/// Gives up to `quantity` of a charge back to the customer.
void refund_charge(working_set& open, const reservation& hold, sale_charge& charge, units quantity);
void refund_charges(working_set& open, reservation& hold);

}  // namespace holdfast
