#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/domain/sales/sale.hpp"

namespace holdfast {

using sale_ptr = std::shared_ptr<const sale>;

/// Every sale, by its name and by its SKUs.
class sale_book {
public:
  explicit sale_book(sale_serial last_serial) : last_serial_(last_serial) {}
  sale_book() = default;

  [[nodiscard]] const std::map<sale_name, sale_ptr>& all() const { return by_name_; }
  [[nodiscard]] const sale* find(const sale_name& name) const;
  /// Oldest first.
  [[nodiscard]] std::span<const sale_ptr> of(const sku_name& sku) const;

  /// The serial that `rules` would have. A sale that keeps one of its SKUs keeps what its customers have
  /// taken.
  [[nodiscard]] sale_serial serial_for(const sale& rules) const;

  /// Replaces any sale of that name.
  void set(const sale& rules);
  void remove(const sale_name& name);

private:
  sale_serial last_serial_{};
  std::map<sale_name, sale_ptr> by_name_;
  boost::unordered_flat_map<sku_name, std::vector<sale_ptr>> by_sku_;
};

}  // namespace holdfast
