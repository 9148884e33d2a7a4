#include "holdfast/domain/queues/sku_queues.hpp"

#include <algorithm>

namespace holdfast {

std::size_t sku_queues::preorder_count() const {
  std::size_t count = 0;
  for (const auto& [warehouse, queue] : preorders) count += queue.size();
  return count;
}

bool sku_queues::fit(const sku_stock& stock) const {
  const auto has_places = [&](const warehouse_stock& local) {
    return local.queued == 0 ||
           (preorders.contains(local.warehouse) && preorders.at(local.warehouse).waiting() >= local.queued);
  };
  return std::ranges::all_of(stock.warehouses, has_places) &&
         std::ranges::all_of(preorders, [&](const auto& each) { return stock.find(each.first) != nullptr; });
}

void sku_queues::restore(const queue_place& stored) {
  stored.warehouse ? preorders[*stored.warehouse].add(stored) : waiters.add(stored);
  last_ticket = stored.ticket;
}

queue_ticket sku_queues::join(queue_place last) {
  last.ticket = queue_ticket{static_cast<std::int64_t>(last_ticket) + 1};
  restore(last);
  log.push_back(std::move(last));
  return last_ticket;
}

bool sku_queues::for_each_due(const std::function<bool(const reservation_id&)>& visit) const {
  return std::ranges::all_of(offers.by_ticket,
                             [&](const auto& each) { return visit(each.second.reservation); }) &&
         std::ranges::all_of(preorders, [&](const auto& each) { return each.second.for_each_served(visit); });
}

}  // namespace holdfast
