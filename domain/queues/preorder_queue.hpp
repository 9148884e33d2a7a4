#pragma once

#include <functional>
#include <map>
#include <set>
#include <vector>

#include "holdfast/domain/queues/queue_place.hpp"

namespace holdfast {

/// One stock's pre-orders, oldest first.
///
/// Goods that arrive lower only the stock's `queued`, however many orders they serve. The places keep what
/// each reservation's record says, and whatever they have more than `queued` has been served, from the front.
/// So a delivery is one small change, the order survives any failure, and the records catch up at their own
/// pace.
class preorder_queue {
public:
  struct standing {
    /// The reservation's units that have yet to be served.
    units waiting = 0;
    std::optional<instant> expected_at;
  };

  [[nodiscard]] std::size_t size() const { return places_.size(); }

  [[nodiscard]] units waiting() const { return waiting_; }

  void add(const queue_place& last);
  /// Serves the oldest until only `queued` units wait. All below take this as done.
  void follow(units queued);

  [[nodiscard]] standing standing_of(const reservation_id& id) const;
  /// Visits the reservations whose records are behind, while `visit` returns true.
  bool for_each_served(const std::function<bool(const reservation_id&)>& visit) const;

  /// Forgets the reservation's served units, and its newest beyond `waiting`. Adds what has changed to `log`.
  void restate(const reservation_id& id, units waiting, bool is_whole_cart, std::vector<queue_place>& log);

  /// The carts that have nothing but units among the first `covered` of the queue.
  [[nodiscard]] bool is_covered_cart(const reservation_id& id, units covered) const;
  [[nodiscard]] units units_of_covered_carts(units covered) const;

private:
  struct place {
    queue_place stored;
    units waiting = 0;
  };

  [[nodiscard]] std::vector<queue_ticket> tickets_of(const reservation_id& id) const;
  /// The whole carts that have been served in part, or reach past the first `covered` units.
  [[nodiscard]] std::set<reservation_id> uncovered_carts(units covered) const;

  std::map<queue_ticket, place> places_;
  std::set<std::pair<reservation_id, queue_ticket>> tickets_;
  /// No earlier place has anything waiting.
  queue_ticket front_ = queue_ticket::none;
  units waiting_ = 0;
  units in_whole_carts_ = 0;
};

}  // namespace holdfast
