#pragma once

#include "simulator/model/ruling.hpp"

namespace holdfast::testing::model {

/// Which rules a request for units must satisfy.
enum class grant_kind : std::uint8_t {
  ordinary,
  /// The difference that an edit or a cart's revision makes. It does not look for one warehouse.
  addition,
  /// It ignores the sales' windows.
  late_payment,
  /// Neither stock, a sale nor a waiter refuses it.
  already_sold,
};

/// Rules on giving `hold` the units that are `wanted`. The ruling has `change` unless a SKU or a sale rules
/// that out; if there are too few units, `grant` says which. `given_up` is what an edit frees in exchange,
/// and `recharged` what it holds for a customer who is new to it.
[[nodiscard]] ruling rule_on_grant(const situation& at, const booking& hold, const line_sums& wanted,
                                   grant_kind kind, std::function<void(draft&)> change,
                                   const sku_sums& given_up = {}, const sku_sums& recharged = {});

/// Holds the units where the ledger took them, and throws `broken_promise` if they were not to be had there.
/// The caller charges the allowances.
void grant(const situation& at, draft& change, booking& hold, const line_sums& wanted, grant_kind kind);

/// Grants all that a reservation is to hold, charges the allowances, and stores it.
void grant_whole(const situation& at, draft& change, booking hold, const line_sums& wanted, grant_kind kind);

}  // namespace holdfast::testing::model
