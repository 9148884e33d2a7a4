#include "holdfast/domain/sales/sale_book.hpp"

#include <algorithm>

namespace holdfast {

const sale* sale_book::find(const sale_name& name) const {
  const auto found = sku_by_name_.find(name);
  return found != sku_by_name_.end() ? &*std::ranges::find(by_sku_.at(found->second), name, &sale::name)
                                     : nullptr;
}

std::span<const sale> sale_book::of(const sku_name& sku) const {
  if (by_sku_.empty()) return {};
  const auto found = by_sku_.find(sku);
  return found != by_sku_.end() ? found->second : std::span<const sale>{};
}

sale_serial sale_book::serial_for(const sale& rules) const {
  const sale* earlier = find(rules.name);
  if (earlier != nullptr && earlier->sku == rules.sku) return earlier->serial;
  return sale_serial{static_cast<std::int64_t>(last_serial_) + 1};
}

void sale_book::set(const sale& rules) {
  remove(rules.name);
  sku_by_name_.emplace(rules.name, rules.sku);
  std::vector<sale>& sales = by_sku_[rules.sku];
  sales.insert(std::ranges::lower_bound(sales, rules.serial, {}, &sale::serial), rules);
  last_serial_ = std::max(last_serial_, rules.serial);
}

void sale_book::remove(const sale_name& name) {
  const auto removed = sku_by_name_.extract(name);
  if (!removed) return;
  std::vector<sale>& sales = by_sku_.at(removed.mapped());
  std::erase_if(sales, [&](const sale& each) { return each.name == name; });
  if (sales.empty()) by_sku_.erase(removed.mapped());
}

}  // namespace holdfast
