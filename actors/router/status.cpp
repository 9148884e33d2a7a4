#include <algorithm>

#include "holdfast/actors/router/router.hpp"

namespace holdfast {

node_status router::status() const {
  const bool reaches_all =
      std::ranges::all_of(peers().workers(), [&](node_number each) { return peers().can_reach(each); });
  node_status now{
      .name = shared_context()->self.name,
      .ready = figures().is_coordinator_ready && figures().is_beating && reaches_all && !is_draining_,
      .buckets = figures().buckets,
      .now = time_of_day()};
  for (const member& each : cluster_.members) {
    const bool is_alive = cluster_.is_alive(each, options().peers.lease());
    const std::int64_t buckets = each.number == peers().here() ? now.buckets : each.buckets;
    now.nodes.push_back({each.name, is_alive, cluster_.partitions_of(each.number), is_alive ? buckets : 0});
  }
  now.stopped.reserve(cluster_.departures.size());
  for (const departure& each : cluster_.departures) now.stopped.push_back({each.name, each.at});
  return now;
}

/// `last` is what the ledger had to say of the last pass.
void router::prefer_unstored_pass(answer& last) const {
  const std::optional<reconciliation> unstored = figures().unstored_pass.read();
  const auto* stored = std::get_if<reconciliation>(&last);
  if (unstored && (stored == nullptr || stored->finished_at < unstored->finished_at)) last = *unstored;
}

metrics_text router::metrics() const {
  const node_status now = status();
  const instant today = time_of_day();
  return {
      figures().measured.to_text({.is_ready = now.ready,
                                  .queued = figures().queued,
                                  .buckets = now.buckets,
                                  .partitions = cluster_.partitions_of(peers().here()),
                                  .live_nodes = std::ranges::count(now.nodes, true, &member_status::alive),
                                  .unindexed = figures().unindexed,
                                  .expiry_lag = today - std::min(figures().earliest_due.load(), today),
                                  .waiters = figures().waiters,
                                  .preorders = figures().preorders})};
}

}  // namespace holdfast
