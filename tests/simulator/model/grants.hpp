#pragma once

#include "simulator/model/ruling.hpp"

namespace holdfast::testing::model {

/// Which rules a request for units must satisfy.
enum class grant_kind : std::uint8_t {
  ordinary,
  /// It ignores the sales' windows.
  late_payment,
  /// Neither stock nor a sale refuses it.
  already_sold,
};

/// Rules on giving `hold` the units that are `wanted`. The ruling has `change` if that may be allowed.
/// `given_up` is what an edit frees, of each SKU, in exchange.
[[nodiscard]] ruling rule_on_grant(const situation& at, const booking& hold, const line_sums& wanted,
                                   grant_kind kind, std::function<void(draft&)> change,
                                   const std::map<sku_name, units>& given_up = {});

/// Holds the units where the ledger took them, and throws `broken_promise` if they were not to be had there.
/// The caller charges the allowances.
void grant(const situation& at, draft& change, booking& hold, const line_sums& wanted, grant_kind kind);

/// Grants all that a reservation is to hold, charges the allowances, and stores it.
void grant_whole(const situation& at, draft& change, booking hold, const line_sums& wanted, grant_kind kind);

}  // namespace holdfast::testing::model
