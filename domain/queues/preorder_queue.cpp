#include "holdfast/domain/queues/preorder_queue.hpp"

#include <algorithm>

namespace holdfast {

void preorder_queue::add(const queue_place& last) {
  places_.emplace_hint(places_.end(), last.ticket, place{last, last.quantity});
  tickets_.emplace(last.reservation, last.ticket);
  waiting_ += last.quantity;
  in_whole_carts_ += last.is_whole_cart ? last.quantity : 0;
}

void preorder_queue::follow(units queued) {
  for (auto next = places_.lower_bound(front_); waiting_ > queued; ++next) {
    const units served = std::min(next->second.waiting, waiting_ - queued);
    next->second.waiting -= served;
    waiting_ -= served;
    front_ = next->first;
  }
}

std::vector<queue_ticket> preorder_queue::tickets_of(const reservation_id& id) const {
  std::vector<queue_ticket> found;
  for (auto each = tickets_.lower_bound({id, queue_ticket::none});
       each != tickets_.end() && each->first == id; ++each)
    found.push_back(each->second);
  return found;
}

preorder_queue::standing preorder_queue::standing_of(const reservation_id& id) const {
  standing found;
  for (const queue_ticket ticket : tickets_of(id)) {
    const place& own = places_.at(ticket);
    if (own.waiting > 0) found = {found.waiting + own.waiting, own.stored.expected_at};
  }
  return found;
}

bool preorder_queue::for_each_served(const std::function<bool(const reservation_id&)>& visit) const {
  for (const auto& [ticket, each] : places_) {
    if (each.waiting == each.stored.quantity) break;
    if (!visit(each.stored.reservation)) return false;
  }
  return true;
}

void preorder_queue::restate(const reservation_id& id, units waiting, bool is_whole_cart,
                             std::vector<queue_place>& log) {
  for (const queue_ticket ticket : tickets_of(id)) {
    auto& [stored, own_waiting] = places_.at(ticket);
    const units kept = std::min(own_waiting, waiting);
    waiting -= kept;
    if (kept == stored.quantity && is_whole_cart == stored.is_whole_cart) continue;
    waiting_ -= std::exchange(own_waiting, kept) - kept;
    in_whole_carts_ += (is_whole_cart ? kept : 0) - (stored.is_whole_cart ? stored.quantity : 0);
    stored.quantity = kept;
    stored.is_whole_cart = is_whole_cart;
    log.push_back(kept > 0 ? stored : queue_place{stored.sku, ticket});
    if (kept > 0) continue;
    places_.erase(ticket);
    tickets_.erase({id, ticket});
  }
}

std::set<reservation_id> preorder_queue::uncovered_carts(units covered) const {
  std::set<reservation_id> carts;
  for_each_served([&](const reservation_id& id) {
    carts.insert(id);
    return true;
  });
  units excess = waiting_ - covered;
  for (auto each = places_.rbegin(); excess > 0; excess -= each++->second.waiting) {
    if (each->second.stored.is_whole_cart) carts.insert(each->second.stored.reservation);
  }
  return carts;
}

bool preorder_queue::is_covered_cart(const reservation_id& id, units covered) const {
  const std::vector<queue_ticket> own = tickets_of(id);
  if (own.empty() || !places_.at(own.back()).stored.is_whole_cart) return false;
  units excess = waiting_ - covered;
  for (auto each = places_.rbegin(); excess > 0 && each->first != own.back(); ++each)
    excess -= each->second.waiting;
  return excess <= 0;
}

units preorder_queue::units_of_covered_carts(units covered) const {
  units sum = in_whole_carts_;
  if (sum == 0) return 0;
  for (const reservation_id& id : uncovered_carts(covered)) {
    for (const queue_ticket ticket : tickets_of(id)) {
      const queue_place& stored = places_.at(ticket).stored;
      sum -= stored.is_whole_cart ? stored.quantity : 0;
    }
  }
  return sum;
}

}  // namespace holdfast
