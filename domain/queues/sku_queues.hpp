#pragma once

#include <map>
#include <memory>
#include <vector>

#include "holdfast/domain/queues/preorder_queue.hpp"
#include "holdfast/domain/queues/waitlist.hpp"

namespace holdfast {

/// All who queue for one SKU.
struct sku_queues {
  [[nodiscard]] std::size_t preorder_count() const;
  [[nodiscard]] std::size_t size() const { return waiters.size() + preorder_count(); }

  /// Whether each of the stock's queued units has a place, and each place a stock.
  [[nodiscard]] bool fit(const sku_stock& stock) const;

  /// Takes a place from the ledger. They must come in order.
  void restore(const queue_place& stored);
  /// Gives the place the next ticket.
  queue_ticket join(queue_place last);

  /// Visits the reservations that have units to collect, while `visit` returns true.
  bool for_each_due(const std::function<bool(const reservation_id&)>& visit) const;

  waitlist waiters;
  /// They follow from the list and the stock, so they are not stored.
  offer_set offers;
  std::map<warehouse_name, preorder_queue> preorders;
  queue_ticket last_ticket = queue_ticket::none;
  /// The places that the present commit has changed.
  std::vector<queue_place> log;
};

/// Null while nobody queues.
using sku_queues_ptr = std::shared_ptr<sku_queues>;

}  // namespace holdfast
