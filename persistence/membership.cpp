#include "holdfast/persistence/membership.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace holdfast {
namespace {

bool hears(const member& listener, const member& speaker) {
  return listener.number == speaker.number || std::ranges::count(listener.hears, speaker.number) > 0;
}

bool are_linked(const member& one, const member& other) {
  return hears(one, other) && hears(other, one);
}

/// Lower is a better claim to stay. A node that takes no links would shut out all others, so it comes last.
/// Those that have served come before newcomers, even if they own nothing now: links end one at a time, and
/// the first to end may put the wrong node out. Among them, a node that is cut off has the most broken links.
/// A node that has just died has no more than its only peer, but is the one not heard.
auto rank_of(const member& candidate, const std::vector<const member*>& rivals, const cluster_view& view) {
  const auto is_newcomer = [&](const member& each) {
    return !each.has_served && view.partitions_of(each.number) == 0;
  };
  int broken_links = 0;
  int unheard_by = 0;
  for (const member* rival : rivals) {
    if (is_newcomer(*rival)) continue;
    broken_links += are_linked(candidate, *rival) ? 0 : 1;
    unheard_by += hears(*rival, candidate) ? 0 : 1;
  }
  return std::tuple{candidate.address.empty(),
                    is_newcomer(candidate),
                    broken_links,
                    unheard_by,
                    -view.partitions_of(candidate.number),
                    candidate.number};
}

std::vector<const member*> choose_workers(const cluster_view& view, millis lease) {
  std::vector<const member*> candidates;
  for (const member& each : view.members) {
    if (each.is_able && view.is_alive(each, lease)) candidates.push_back(&each);
  }
  std::map<decltype(rank_of({}, {}, {})), const member*> ranked;
  for (const member* each : candidates) ranked.emplace(rank_of(*each, candidates, view), each);

  std::vector<const member*> chosen;
  for (const auto& entry : ranked) {
    if (std::ranges::all_of(chosen, [&](const member* other) { return are_linked(*entry.second, *other); })) {
      chosen.push_back(entry.second);
    }
  }
  return chosen;
}

}  // namespace

std::int64_t cluster_view::partitions_of(node_number node) const {
  return std::ranges::count(owners, node);
}

std::vector<node_number> workers_in(const partition_owners& owners) {
  std::vector<node_number> workers;
  for (const node_number owner : owners) {
    if (std::ranges::find(workers, owner) == workers.end()) workers.push_back(owner);
  }
  std::ranges::sort(workers);
  return workers;
}

partition_owners plan_partitions(const cluster_view& view, millis lease) {
  std::vector<const member*> workers = choose_workers(view, lease);
  if (workers.empty()) return view.owners;

  // The odd partitions stay with those that have the most, so an even plan is its own successor.
  std::ranges::stable_sort(workers, {},
                           [&](const member* each) { return -view.partitions_of(each->number); });
  std::map<node_number, std::size_t> room;
  for (std::size_t at = 0; at < workers.size(); ++at) {
    room[workers[at]->number] =
        partition_count / workers.size() + (at < partition_count % workers.size() ? 1 : 0);
  }

  partition_owners planned = view.owners;
  std::vector<node_number*> moving;
  for (node_number& owner : planned) {
    if (const auto left = room.find(owner); left != room.end() && left->second > 0) {
      --left->second;
    } else {
      moving.push_back(&owner);
    }
  }
  auto next = moving.begin();
  for (auto& [worker, left] : room) {
    for (; left > 0; --left) **next++ = worker;
  }
  return planned;
}

}  // namespace holdfast
