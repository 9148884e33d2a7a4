#include "holdfast/domain/sales/sale_book.hpp"

#include <algorithm>

namespace holdfast {

const sale* sale_book::find(const sale_name& name) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? found->second.get() : nullptr;
}

std::span<const sale_ptr> sale_book::of(const sku_name& sku) const {
  if (by_sku_.empty()) return {};
  const auto found = by_sku_.find(sku);
  return found != by_sku_.end() ? found->second : std::span<const sale_ptr>{};
}

sale_serial sale_book::serial_for(const sale& rules) const {
  const sale* earlier = find(rules.name);
  const auto is_kept = [&](const sku_name& sku) { return std::ranges::binary_search(rules.all_skus(), sku); };
  if (earlier != nullptr && std::ranges::any_of(earlier->all_skus(), is_kept)) return earlier->serial;
  return sale_serial{static_cast<std::int64_t>(last_serial_) + 1};
}

void sale_book::set(const sale& rules) {
  remove(rules.name);
  const sale_ptr& added = by_name_[rules.name] = std::make_shared<const sale>(rules);
  for (const sku_name& sku : rules.all_skus()) {
    std::vector<sale_ptr>& sales = by_sku_[sku];
    sales.insert(std::ranges::lower_bound(sales, rules.serial, {}, &sale::serial), added);
  }
  last_serial_ = std::max(last_serial_, rules.serial);
}

void sale_book::remove(const sale_name& name) {
  const auto removed = by_name_.extract(name);
  if (!removed) return;
  for (const sku_name& sku : removed.mapped()->all_skus()) {
    std::vector<sale_ptr>& sales = by_sku_.at(sku);
    std::erase(sales, removed.mapped());
    if (sales.empty()) by_sku_.erase(sku);
  }
}

}  // namespace holdfast
