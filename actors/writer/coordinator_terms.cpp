#include "holdfast/actors/writer/coordinator_terms.hpp"

#include <algorithm>
#include <utility>

namespace holdfast {

coordinator_terms::coordinator_terms(term_token writer, instant swept_until)
    : last_token_(static_cast<std::uint64_t>(writer)),
      terms_{{writer, {.partitions = partition_set{}.set(), .swept_until = swept_until}}} {}

partitions_claimed coordinator_terms::grant(node_number node, const partition_set& partitions,
                                            std::vector<holder>& ended) {
  // The writer's token is a hash, so counting on from it meets no token of another writer's.
  partitions_claimed claimed{.term = static_cast<term_token>(++last_token_),
                             .partitions = partitions,
                             .swept_until = instant::max()};
  for (auto& [token, each] : terms_) {
    const bool overlaps = (each.partitions & partitions).any();
    if (overlaps) claimed.swept_until = std::min(claimed.swept_until, each.swept_until);
    if ((overlaps || each.node == node) && std::exchange(each.is_standing, false))
      ended.push_back({each.node, token});
    each.partitions &= ~partitions;
  }
  std::erase_if(
      terms_, [](const auto& entry) { return !entry.second.is_standing && entry.second.partitions.none(); });
  terms_.emplace(claimed.term, term_state{node, partitions, claimed.swept_until, true});
  return claimed;
}

bool coordinator_terms::is_standing(term_token term) const {
  const auto found = terms_.find(term);
  return found != terms_.end() && found->second.is_standing;
}

void coordinator_terms::note_sweep(term_token term, instant swept_until) {
  terms_.at(term).swept_until = swept_until;
}

instant coordinator_terms::swept_until() const {
  instant earliest = instant::max();
  for (const auto& [token, each] : terms_) {
    if (each.partitions.any()) earliest = std::min(earliest, each.swept_until);
  }
  return earliest;
}

std::vector<coordinator_terms::holder> coordinator_terms::standing() const {
  std::vector<holder> found;
  for (const auto& [token, each] : terms_) {
    if (each.is_standing) found.push_back({each.node, token});
  }
  return found;
}

}  // namespace holdfast
