#pragma once

#include <optional>
#include <vector>

#include "holdfast/domain/stock/allocation.hpp"

namespace holdfast {

/// Replaces the delivery of that name. A quantity of 0 removes it.
[[nodiscard]] std::optional<problem> expect(warehouse_stock& stock, const delivery& coming);

/// Lowers a delivery by the units that have come of it.
[[nodiscard]] std::optional<problem> note_receipt(warehouse_stock& stock, const delivery_name& name,
                                                  units quantity);

/// By date, undated last.
[[nodiscard]] bool comes_before(const delivery& left, const delivery& right);

/// How many more units a request on `channel` may pre-order there.
[[nodiscard]] units open_to_preorder(const warehouse_stock& stock, const std::optional<channel_name>& channel,
                                     instant now);

struct dated_units {
  units quantity = 0;
  std::optional<instant> expected_at;
};

/// The first of `quantity` more units in the queue, as far as one delivery would cover them.
[[nodiscard]] dated_units next_covered(const warehouse_stock& stock, units quantity, instant now);

/// As much of a demand as can be met.
struct supply_plan {
  demand from_shelves;
  std::vector<named_units> from_deliveries;

  [[nodiscard]] units total() const;
};

/// Takes what the shelves have and then, with `preorder`, the rest from the deliveries, in order of
/// preference.
[[nodiscard]] supply_plan plan_supply(const sku_stock& stock, const pool_layout& layout,
                                      const pool_units& unsold, const demand& wanted, bool preorder,
                                      instant now);

}  // namespace holdfast
