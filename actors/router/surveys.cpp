#include "holdfast/actors/router/surveys.hpp"

namespace holdfast {

std::uint64_t surveys::start(const caller& from, const read_activity& query, instant now,
                             const cluster_view& cluster) {
  const sku_name& sku = query.sku;
  ask_activity question{peers_.here(), ++last_serial_, sku, query.others};
  question.skus.insert(std::ranges::lower_bound(question.skus, sku), sku);
  survey& started = open_[question.serial] = {from, {sku, now}};
  for (const member& each : cluster.members) {
    if (cluster.partitions_of(each.number) == 0 || !peers_.send(coordinator_on(each.number), question))
      continue;
    started.nodes[each.number].name = each.name;
    started.replies_awaited += peers_.send(router_on(each.number), question) ? 2 : 1;
  }
  if (peers_.send(peers_.manager_of(sku), question)) ++started.replies_awaited;
  return question.serial;
}

void surveys::on_told(const activity_told& reply) {
  const auto found = open_.find(reply.serial);
  if (found == open_.end()) return;
  for (const auto& [node, figures] : reply.items) {
    const auto known = found->second.nodes.find(node);
    if (known == found->second.nodes.end()) continue;
    known->second.buckets += figures.buckets;
    known->second.sold += figures.sold;
    known->second.refused += figures.refused;
    known->second.outcomes += figures.outcomes;
  }
  if (--found->second.replies_awaited == 0) finish(reply.serial);
}

void surveys::finish(std::uint64_t serial) {
  auto ended = open_.extract(serial);
  if (!ended) return;
  survey& done = ended.mapped();
  for (auto& [node, figures] : done.nodes) done.result.nodes.push_back(std::move(figures));
  answers_.add(done.from, std::move(done.result));
}

void surveys::finish_all() {
  while (!open_.empty()) finish(open_.begin()->first);
}

}  // namespace holdfast
