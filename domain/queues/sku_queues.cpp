#include "holdfast/domain/queues/sku_queues.hpp"

#include <algorithm>

namespace holdfast {
namespace {

void append(sku_queues& queues, const queue_place& last) {
  last.warehouse ? queues.preorders[*last.warehouse].add(last) : queues.waiters.add(last);
  queues.last_ticket = last.ticket;
}

}  // namespace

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

void sku_queues::restore_part(const std::vector<queue_place>& stored, std::size_t asked_for) {
  for (const queue_place& place : stored) append(*this, place);
  is_partial = stored.size() == asked_for;
}

queue_ticket sku_queues::join(queue_place last) {
  last.ticket = queue_ticket{static_cast<std::int64_t>(last_ticket) + 1};
  append(*this, last);
  log.push_back(std::move(last));
  return last_ticket;
}

bool sku_queues::for_each_due(const std::function<bool(const reservation_id&)>& visit) const {
  return std::ranges::all_of(offers.by_ticket,
                             [&](const auto& each) { return visit(each.second.reservation); }) &&
         std::ranges::all_of(preorders, [&](const auto& each) { return each.second.for_each_served(visit); });
}

}  // namespace holdfast
