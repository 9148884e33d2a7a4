#include "holdfast/actors/stock/snapshot.hpp"

#include <algorithm>

namespace holdfast {
namespace {

/// These stop selling together, for about one commit.
constexpr std::size_t skus_per_page = 64;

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
      page_.skus.try_emplace(std::move(remaining_.back()));
    }
  }
  page_.skus.empty() ? end_page(false) : go_on();
}

void snapshot::go_on() {
  const auto is_gathering = [&](const auto& entry) {
    const allocator* each = find(entry.first);
    return each != nullptr && each->is_gathering();
  };
  if (!page_.is_gathering || std::ranges::any_of(page_.skus, is_gathering)) return;
  page_.is_gathering = false;

  links& peers = host_.network();
  count_grants request{{peers.here(), serial_}, peers.workers()};
  for (auto& [sku, counted] : page_.skus) {
    const allocator* each = find(sku);
    if (each == nullptr || !each->is_held()) continue;
    counted.epoch = each->epoch();
    request.items.push_back({sku, counted.epoch});
  }
  page_.coordinators_awaited.insert(request.coordinators.begin(), request.coordinators.end());
  for (const node_number coordinator : request.coordinators) peers.send(coordinator_on(coordinator), request);
}

void snapshot::on_counted(grants_counted& counted) {
  if (counted.serial != serial_ || page_.coordinators_awaited.erase(counted.coordinator) == 0) return;
  if (!counted.head) return end_page(true);
  const bool is_earliest = !page_.head || counted.head < page_.head;
  if (is_earliest) page_.head = counted.head;
  for (grants_counted::item& item : counted.items) {
    tally& sum = page_.skus.at(item.in_ledger.sku);
    for (const portion& part : item.outstanding) merge(sum.at_coordinators, part);
    if (is_earliest) sum.in_ledger = std::move(item.in_ledger);
  }
  if (page_.coordinators_awaited.empty()) end_page(false);
}

void snapshot::on_credit(node_number coordinator, const credit& freed) {
  if (!page_.head || page_.coordinators_awaited.contains(coordinator)) return;
  const auto found = page_.skus.find(freed.sku);
  if (found == page_.skus.end() || found->second.epoch != freed.epoch) return;
  for (const portion& part : freed.parts) merge(found->second.at_coordinators, {part.pool, -part.quantity});
}

void snapshot::keep_house() {
  go_on();
  if (is_under_way() && host_.now() - page_.began >= host_.rules().limits.stall) end_page(true);
}

std::vector<sku_snapshot> snapshot::sum_up() {
  std::vector<sku_snapshot> items;
  for (auto& [sku, sum] : page_.skus) {
    // Any other is being loaded from the ledger anyway, or will be at its next grant.
    const allocator* each = find(sku);
    if (each == nullptr || !each->is_held() || sum.in_ledger.epoch != each->epoch()) continue;
    pool_units in_actors = each->pile();
    add(in_actors, sum.at_coordinators);
    items.push_back({std::move(sum.in_ledger), std::move(in_actors)});
  }
  return items;
}

void snapshot::end_page(bool has_failed) {
  using enum snapshot_page::sequel;
  const snapshot_page::sequel next = has_failed ? failed : remaining_.empty() ? finished : more;
  host_.network().send(
      reconciler_on(requests_.front().reconciler),
      snapshot_page{requests_.front().pass, next, has_failed ? std::vector<sku_snapshot>{} : sum_up(),
                    figures_.expiry_backlog});
  for (const auto& [sku, sum] : std::exchange(page_, {}).skus) {
    if (allocator* each = find(sku)) each->resume();
  }
  if (next == more) return hold_next_page();
  requests_.pop_front();
  if (is_under_way()) serve_next();
}

}  // namespace holdfast
