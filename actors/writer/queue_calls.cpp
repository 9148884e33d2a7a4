#include "holdfast/actors/writer/queue_calls.hpp"

namespace holdfast {
namespace {

constexpr std::size_t reviews_per_commit_max = 1'024;
constexpr std::size_t calls_per_sku_max = waitlist::offers_max;
constexpr std::size_t calls_out_max = 2 * calls_per_sku_max;

}  // namespace

std::vector<sku_name> queue_calls::take_reviews() {
  std::vector<sku_name> some;
  while (!unreviewed_.empty() && some.size() < reviews_per_commit_max)
    some.push_back(std::move(unreviewed_.extract(unreviewed_.begin()).value()));
  return some;
}

void queue_calls::review_ended_quotas(instant now) {
  while (next_quota_end() <= now) review(quota_ends_.extract(quota_ends_.begin()).value().second);
}

void queue_calls::on_posted(std::span<const open_sku> skus, std::span<batch_entry* const> entries) {
  for (const open_sku& sku : skus) {
    if (sku.queues() == nullptr) continue;
    due_.insert(sku.stock().sku);
    instant end = instant::max();
    for (const warehouse_stock& local : sku.stock().warehouses)
      end = std::min(end, holdfast::next_quota_end(local));
    if (end != instant::max()) quota_ends_.emplace(end, sku.stock().sku);
  }
  for (auto each = entries.begin(); each != entries.end() && !called_.empty(); ++each) {
    const auto* hold = std::get_if<reservation>(&(*each)->subject);
    if (hold != nullptr && (*each)->outcome != verdict::damaged) called_.erase(hold->id);
  }
}

std::vector<reservation_id> queue_calls::call(const stock_memory& memory) {
  std::vector<reservation_id> ids;
  for (std::size_t turns = due_.size(); turns > 0 && called_.size() < calls_out_max; --turns) {
    auto next = due_.upper_bound(last_served_);
    if (next == due_.end()) next = due_.begin();
    last_served_ = *next;
    std::size_t found = 0;
    if (const stock_memory::resident* sku = memory.find(*next); sku != nullptr && sku->queues) {
      sku->queues->for_each_due([&](const reservation_id& id) {
        if (called_.insert(id).second) ids.push_back(id);
        return ++found < calls_per_sku_max && called_.size() < calls_out_max;
      });
    }
    if (found == 0) due_.erase(next);
  }
  return ids;
}

}  // namespace holdfast
