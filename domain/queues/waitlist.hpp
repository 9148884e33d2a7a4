#pragma once

#include <map>
#include <memory>

#include "holdfast/domain/queues/queue_place.hpp"
#include "holdfast/domain/stock/allocation.hpp"

namespace holdfast {

/// The units that one waiter gets when its coordinator brings it to the writer.
struct offer {
  reservation_id reservation;
  portions parts;
};

struct offer_set {
  std::map<queue_ticket, offer> by_ticket;
  /// Whether further waiters could be filled, which have to wait for the next round.
  bool is_cut_short = false;
};

/// One SKU's waiters, in order of arrival. Nothing here costs more than the logarithm of their number.
class waitlist {
public:
  /// Bounds the work of one commit when much comes back at once.
  static constexpr std::size_t offers_max = 1'024;

  waitlist();
  waitlist(const waitlist&) = delete;
  waitlist& operator=(const waitlist&) = delete;
  ~waitlist();

  [[nodiscard]] std::size_t size() const;
  /// 1 is next. 0 for a ticket that is not on the list.
  [[nodiscard]] std::int64_t place_of(queue_ticket ticket) const;

  void add(const queue_place& last);
  void remove(queue_ticket ticket);

  /// Goes through the list in order, passes over those that cannot be filled, and takes what the others would
  /// get out of `unsold`.
  [[nodiscard]] offer_set make_offers(const pool_layout& layout, pool_units& unsold) const;

private:
  struct indexes;
  std::unique_ptr<indexes> waiters_;
};

}  // namespace holdfast
