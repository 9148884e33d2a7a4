// The part of `open_sku` that keeps the stock and its queues in step.

#include <algorithm>

#include "holdfast/domain/stock/open_sku.hpp"

namespace holdfast {

/// Takes the offers out of `unsold_`, and notes them in the stock, where reads and the buckets see them.
void open_sku::make_offers() {
  sku_queues& queued = **queues_;
  const pool_units all = unsold_;
  queued.offers = queued.waiters.size() > 0 ? queued.waiters.make_offers(layout(), unsold_) : offer_set{};
  if (queued.is_partial && std::ranges::any_of(unsold_, std::identity{})) queued.offers.is_cut_short = true;
  if (queued.offers.is_cut_short) std::ranges::fill(unsold_, 0);
  pool_index index = 0;
  for (warehouse_stock& local : stock_->warehouses) {
    local.offered.clear();
    for (std::size_t own = 0; own <= local.quotas.size(); ++own, ++index) {
      if (all[index] == unsold_[index]) continue;
      local.offered.resize(local.quotas.size() + 1);
      local.offered[own] = all[index] - unsold_[index];
    }
  }
}

bool open_sku::is_serving_waiters() {
  if (!*queues_) return false;
  static_cast<void>(unsold());
  return (*queues_)->offers.is_cut_short;
}

queue_ticket open_sku::join(queue_place last) {
  if (!*queues_) *queues_ = std::make_shared<sku_queues>();
  is_changed_ = true;
  if (last.warehouse) {
    static_cast<void>(preorders_in(*last.warehouse));
    change(*last.warehouse).queued += last.quantity;
  } else {
    stock_->waiting += last.quantity;
  }
  return (*queues_)->join(std::move(last));
}

std::optional<portions> open_sku::leave_waitlist(queue_ticket ticket, units quantity, bool collect) {
  if (collect) static_cast<void>(unsold());
  sku_queues& queued = **queues_;
  const auto made = queued.offers.by_ticket.extract(ticket);
  if (collect && !made) return std::nullopt;
  queued.waiters.remove(ticket);
  queued.log.push_back({stock_->sku, ticket});
  stock_->waiting -= quantity;
  is_changed_ = true;
  if (!collect) {
    is_unsold_current_ = false;
    return std::nullopt;
  }
  for (const portion& part : made.mapped().parts) {
    const pool& from = layout().pools[part.pool];
    stock_->warehouses[from.warehouse].offered.at(from.channel ? from.quota + 1 : 0) -= part.quantity;
  }
  return made.mapped().parts;
}

preorder_queue& open_sku::preorders_in(const warehouse_name& warehouse) {
  preorder_queue& queue = (*queues_)->preorders[warehouse];
  queue.follow(find(warehouse)->queued);
  return queue;
}

void open_sku::restate_preorder(const warehouse_name& warehouse, const reservation_id& id, units waiting,
                                bool is_whole_cart) {
  preorder_queue& queue = preorders_in(warehouse);
  const units given_up = queue.standing_of(id).waiting - waiting;
  queue.restate(id, waiting, is_whole_cart, (*queues_)->log);
  if (given_up > 0) change(warehouse).queued -= given_up;
  is_changed_ = true;
}

/// Shared units lie beside a queue only if they were on offer to a waiter who has since left.
void open_sku::serve_queues() {
  is_unsold_current_ = false;
  const pool_units left = unsold();
  pool_index shared = 0;
  for (std::size_t at = 0; at < notes_.size();
       shared += static_cast<pool_index>(stock_->warehouses[at++].quotas.size()) + 1) {
    warehouse_stock& local = stock_->warehouses[at];
    if (local.queued == 0 || left[shared] == 0) continue;
    serve_queue(local, left[shared]);
    mark(at, extent::levels);
  }
  std::erase_if((*queues_)->preorders, [](const auto& each) { return each.second.size() == 0; });
  for (auto& [warehouse, queue] : (*queues_)->preorders) queue.follow(find(warehouse)->queued);
}

}  // namespace holdfast
