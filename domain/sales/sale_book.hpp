#pragma once

#include <map>
#include <span>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/domain/sales/sale.hpp"

namespace holdfast {

/// Every sale, by its name and by its SKU.
class sale_book {
public:
  explicit sale_book(sale_serial last_serial = {}) : last_serial_(last_serial) {}

  [[nodiscard]] const sale* find(const sale_name& name) const;

  /// Oldest first.
  [[nodiscard]] std::span<const sale> of(const sku_name& sku) const;

  /// The serial that `rules` would have. A sale that keeps its SKU keeps what its customers have taken.
  [[nodiscard]] sale_serial serial_for(const sale& rules) const;

  /// Replaces any sale of that name.
  void set(const sale& rules);
  void remove(const sale_name& name);

private:
  sale_serial last_serial_;
  std::map<sale_name, sku_name> sku_by_name_;
  boost::unordered_flat_map<sku_name, std::vector<sale>> by_sku_;
};

}  // namespace holdfast
