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

  /// Takes the next places from the ledger. Fewer than were `asked_for` are the last.
  void restore_part(const std::vector<queue_place>& stored, std::size_t asked_for);
  /// Gives the place the next ticket.
  queue_ticket join(queue_place last);

  /// Visits the reservations that have units to collect, while `visit` returns true.
  bool for_each_due(const std::function<bool(const reservation_id&)>& visit) const;

  waitlist waiters;
  /// They follow from the list and the stock, so they are not stored.
  offer_set offers;
  std::map<warehouse_name, preorder_queue> preorders;
  queue_ticket last_ticket = queue_ticket::none;
  /// Whether the ledger has more waiters, after `last_ticket`. The first can be served before those are here.
  bool is_partial = false;
  /// The places that the present commit has changed.
  std::vector<queue_place> log;
};

/// Null while nobody queues.
using sku_queues_ptr = std::shared_ptr<sku_queues>;

}  // namespace holdfast
