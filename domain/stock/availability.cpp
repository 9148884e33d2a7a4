#include "holdfast/domain/stock/availability.hpp"

#include <algorithm>

#include <boost/container/small_vector.hpp>

#include "holdfast/domain/stock/deliveries.hpp"
#include "holdfast/domain/stock/report.hpp"

namespace holdfast {
namespace {

using sale_list = boost::container::small_vector<const sale*, 4>;

units obtainable_in(const warehouse_stock& local, const prospect& asking, instant now) {
  if (!local.rules->serves(asking.channel)) return 0;
  if (next_quota_end(local) <= now) {
    warehouse_stock current = local;
    end_quotas(current, now);
    return obtainable_in(current, asking, now);
  }
  return sellable_in(local, asking.channel) +
         (asking.preorder ? open_to_preorder(local, asking.channel, now) : 0);
}

units obtainable_for(const sku_stock& stock, const prospect& asking, instant now) {
  units sum = 0;
  for_each_stock(stock, asking.warehouses,
                 [&](const warehouse_stock& local) { sum += obtainable_in(local, asking, now); });
  return sum;
}

/// The first moment from `time` on at which all are open.
std::optional<instant> next_open_together(const sale_list& sales, instant time) {
  for (std::size_t at = 0, agreed = 0; agreed < sales.size(); at = (at + 1) % sales.size()) {
    const std::optional<instant> opening = sales[at]->next_open(time);
    if (!opening) return std::nullopt;
    agreed = opening == time ? agreed + 1 : 1;
    time = *opening;
  }
  return time;
}

}  // namespace

availability availability_of(const sku_stock& stock, const prospect& asking, const sale_book& sales,
                             const stock_finder& find, instant now) {
  availability found{stock.sku, std::numeric_limits<units>::max()};
  sale_list governing;
  const auto need = [&](const sku_stock* part, units quantity) {
    found.sellable =
        std::min(found.sellable, part != nullptr ? obtainable_for(*part, asking, now) / quantity : 0);
    if (part == nullptr) return;
    for (const sale_ptr& rules : sales.of(part->sku)) {
      if (rules->governs(asking.channel)) governing.push_back(rules.get());
    }
  };
  if (stock.components.empty()) need(&stock, 1);
  for (const component& part : stock.components) need(find(part.sku), part.quantity);
  if (const std::optional<instant> opening = next_open_together(governing, now); opening != now) {
    found.sellable = 0;
    found.opens_at = opening;
  }
  return found;
}

}  // namespace holdfast
