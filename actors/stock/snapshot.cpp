#include "holdfast/actors/stock/snapshot.hpp"

#include <algorithm>

namespace holdfast {
namespace {

/// These stop selling together, for about one commit.
constexpr std::size_t skus_per_page = 256;

}  // namespace

allocator* snapshot::find(const sku_name& sku) {
  const auto found = allocators_.find(sku);
  return found == allocators_.end() ? nullptr : found->second.get();
}

void snapshot::on_request(const take_snapshot& request) {
  requests_.push_back(request);
  if (requests_.size() == 1) serve_next();
}

void snapshot::serve_next() {
  remaining_.clear();
  for (const auto& [sku, each] : allocators_) remaining_.push_back(sku);
  hold_next_page();
}

void snapshot::hold_next_page() {
  serial_ = host_.network().fresh_number();
  page_ = {.began = host_.now(), .is_gathering = true};
  for (; !remaining_.empty() && page_.skus.size() < skus_per_page; remaining_.pop_back()) {
    if (allocator* each = find(remaining_.back())) {
      each->hold();
      page_.skus.push_back(std::move(remaining_.back()));
    }
  }
  page_.skus.empty() ? end_page(std::vector<sku_snapshot>{}) : go_on();
}

void snapshot::go_on() {
  const auto is_gathering = [&](const sku_name& sku) {
    const allocator* each = find(sku);
    return each != nullptr && each->is_gathering();
  };
  if (!page_.is_gathering || std::ranges::any_of(page_.skus, is_gathering)) return;
  page_.is_gathering = false;
  links& peers = host_.network();
  for (const node_number coordinator : peers.workers()) {
    page_.coordinators_awaited.insert(coordinator);
    peers.send(coordinator_on(coordinator), recall_grants{peers.here(), serial_, page_.skus});
  }
}

void snapshot::on_recalled(const grants_recalled& reply) {
  if (reply.serial != serial_ || page_.coordinators_awaited.erase(reply.coordinator) == 0) return;
  links& peers = host_.network();
  if (page_.coordinators_awaited.empty())
    peers.send(peers.writer(), read_unsold{peers.here(), serial_, page_.skus});
}

void snapshot::on_read(unsold_read& reply) {
  if (reply.serial != serial_ || !is_under_way()) return;
  std::vector<sku_snapshot> items;
  for (sku_stock& stock : reply.found) {
    // Any other is being loaded anyway, or will be at its next grant.
    const allocator* each = find(stock.sku);
    if (each != nullptr && each->is_held() && stock.epoch == each->epoch())
      items.push_back({std::move(stock), each->pile()});
  }
  end_page(std::move(items));
}

void snapshot::keep_house() {
  go_on();
  if (is_under_way() && host_.now() - page_.began >= host_.rules().limits.stall) end_page(std::nullopt);
}

void snapshot::end_page(std::optional<std::vector<sku_snapshot>> items) {
  using enum snapshot_page::sequel;
  const snapshot_page::sequel next = !items ? failed : remaining_.empty() ? finished : more;
  host_.network().send(
      reconciler_on(requests_.front().reconciler),
      snapshot_page{requests_.front().pass, next, std::move(items).value_or(std::vector<sku_snapshot>{}),
                    figures_.expiry_backlog});
  for (const sku_name& sku : std::exchange(page_, {}).skus) {
    if (allocator* each = find(sku)) each->resume();
  }
  if (next == more) return hold_next_page();
  requests_.pop_front();
  if (is_under_way()) serve_next();
}

}  // namespace holdfast
