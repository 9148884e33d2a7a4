#pragma once

#include <cstdint>

#include "holdfast/domain/definitions/warehouse_book.hpp"
#include "holdfast/domain/sales/sale_book.hpp"

namespace holdfast {

/// The definitions that are kept in memory whole. A shop may have a kit for every barcode, so kits are loaded
/// by name, as SKUs are.
struct definition_books {
  sale_book sales;
  warehouse_book warehouses;
  std::int64_t kit_count = 0;
};

}  // namespace holdfast
