#pragma once

#include <optional>

#include "holdfast/domain/sales/sale_book.hpp"
#include "holdfast/domain/stock/report.hpp"

namespace holdfast {

/// What a read of stock is answered by. A quota whose time is up stays in the stock until the next change to
/// its SKU, so reads leave it out themselves.
struct stock_view {
  const warehouse_priorities& priorities;
  instant now;

  /// With a warehouse, it costs the same however many others the SKU has.
  [[nodiscard]] stock_report report(const sku_stock& stock, const std::optional<warehouse_name>& warehouse,
                                    const std::optional<channel_name>& channel) const;

  /// The SKU with its sales, and with the priorities that are in force.
  [[nodiscard]] sku_stock policies(sku_stock stock, const sale_book& sales) const;
};

}  // namespace holdfast
