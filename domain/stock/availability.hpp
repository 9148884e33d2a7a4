#pragma once

#include <functional>
#include <span>

#include "holdfast/domain/sales/sale_book.hpp"
#include "holdfast/domain/stock/availability_queries.hpp"
#include "holdfast/domain/stock/stock.hpp"

namespace holdfast {

/// The new request for which availability is worked out.
struct prospect {
  const std::optional<channel_name>& channel;
  /// In name order. With none, any.
  std::span<const warehouse_name> warehouses;
  bool preorder = false;
};

/// Null for a name that is neither stocked nor a kit.
using stock_finder = std::function<const sku_stock*(const sku_name&)>;

/// Of a stocked SKU, or of a kit, whose components it looks for with `find`.
[[nodiscard]] availability availability_of(const sku_stock& stock, const prospect& asking,
                                           const sale_book& sales, const stock_finder& find, instant now);

}  // namespace holdfast
