#include "holdfast/actors/coordinator/barriers.hpp"

#include <algorithm>

namespace holdfast {

void barriers::on_request(count_grants request, steady_time now) {
  barrier& standing = barriers_[request.barrier];
  standing.since = now;
  standing.request = std::move(request);
}

void barriers::on_arrival(const at_barrier& news, steady_time now) {
  barriers_.try_emplace(news.barrier, barrier{now}).first->second.arrived.insert(news.coordinator);
}

std::optional<count_grants> barriers::arrive() {
  auto passed = barriers_.end();
  for (auto each = barriers_.begin(); each != barriers_.end(); ++each) {
    barrier& standing = each->second;
    if (!standing.request) continue;
    if (standing.arrived.insert(peers_.here()).second) {
      for (const node_number coordinator : standing.request->coordinators) {
        if (coordinator != peers_.here())
          peers_.send(coordinator_on(coordinator), at_barrier{each->first, peers_.here()});
      }
    }
    if (standing.arrived.size() == standing.request->coordinators.size()) passed = each;
  }
  if (passed == barriers_.end()) return std::nullopt;
  return std::move(barriers_.extract(passed).mapped().request);
}

void barriers::give_up(steady_time cutoff) {
  std::erase_if(barriers_, [&](const auto& entry) {
    const barrier& standing = entry.second;
    if (standing.since > cutoff) return false;
    if (standing.request) decline(*standing.request);
    return true;
  });
}

void barriers::decline(const count_grants& request) {
  peers_.send(quota_manager_on(request.barrier.manager),
              grants_counted{request.barrier.serial, peers_.here()});
}

bool barriers::is_holding_commits() const {
  return std::ranges::any_of(barriers_, [](const auto& entry) { return entry.second.request.has_value(); });
}

}  // namespace holdfast
