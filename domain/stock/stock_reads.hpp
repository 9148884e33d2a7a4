#pragma once

#include <span>

#include "holdfast/domain/commands/answers.hpp"
#include "holdfast/domain/definitions/warehouse_book.hpp"
#include "holdfast/domain/sales/sale_book.hpp"
#include "holdfast/domain/stock/report.hpp"

namespace holdfast {

/// What a read of stock is answered by. A quota whose time is up stays in the stock until the next change to
/// its SKU, so reads leave it out themselves.
struct stock_view {
  const warehouse_priorities& priorities;
  instant now;

  /// With `warehouses`, in name order, it costs the same however many others the SKU has.
  [[nodiscard]] stock_report report(const sku_stock& stock, std::span<const warehouse_name> warehouses,
                                    const std::optional<channel_name>& channel) const;

  /// The SKU with its sales, and with the priorities that are in force.
  [[nodiscard]] sku_stock policies(sku_stock stock, const sale_book& sales) const;
};

/// Refuses a normalised query that names an unknown warehouse.
[[nodiscard]] std::optional<problem> check_warehouses_of(const command& query,
                                                         const warehouse_book& warehouses);

[[nodiscard]] delivery_list deliveries_of(const sku_stock& stock);

}  // namespace holdfast
