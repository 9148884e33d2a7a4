#include "holdfast/actors/router/forwarder.hpp"

#include "holdfast/domain/commands/weight.hpp"

namespace holdfast {

/// This also bounds what waits in the links. New reservations leave room for the rest, as at a coordinator.
bool forwarder::has_room_for(const command& request) const {
  return weight_ < options_.limits.queue * (std::holds_alternative<reserve>(request) ? 1 : 2);
}

void forwarder::forward(node_number owner, submission work, steady_time now) {
  const limit_settings& limits = options_.limits;
  const bool is_reachable = peers_.can_reach(owner);
  forwarded outgoing{peers_.here(), peers_.plan()};
  outgoing.items.reserve(work.items.size());
  for (tagged_command& item : work.items) {
    caller from{{work.reply_to}, item.tag};
    if (!is_reachable) {
      answers_.add(from, problem{problem_code::busy, "the node that owns this id cannot be reached"});
    } else if (!has_room_for(item.request)) {
      answers_.add(from, queue_is_full());
    } else {
      // A coordinator waits for a start, then for grants, then for the commit.
      const millis longest =
          2 * limits.patience(item.wishes.is_patient) + limits.stall + options_.peers.silence;
      item.tag = ++last_tag_;
      weight_ += weight_of(item.request);
      awaited_.emplace(item.tag,
                       awaited_answer{std::move(from), owner, weight_of(item.request), now + longest});
      outgoing.items.push_back(std::move(item));
    }
  }
  // Should the link have ended just now, `peer_lost` is on its way.
  if (!outgoing.items.empty()) peers_.send(coordinator_on(owner), std::move(outgoing));
}

void forwarder::on_relayed(relayed& back) {
  for (tagged_answer& each : back.items) {
    const auto found = awaited_.find(each.tag);
    if (found == awaited_.end()) continue;
    conclude(found->second, std::move(each.reply));
    awaited_.erase(found);
  }
}

void forwarder::conclude(const awaited_answer& awaited, answer&& reply) {
  weight_ -= awaited.weight;
  answers_.add(awaited.from, std::move(reply));
}

void forwarder::give_up_if(const problem& reply, const auto& is_hopeless) {
  erase_if(awaited_, [&](const auto& entry) {
    if (!is_hopeless(entry.second)) return false;
    conclude(entry.second, reply);
    return true;
  });
}

void forwarder::on_peer_lost(node_number peer) {
  give_up_if(
      {problem_code::unknown_outcome, "the node that owns this id was lost; send the same request again"},
      [&](const awaited_answer& each) { return each.owner == peer; });
}

void forwarder::give_up_overdue(steady_time now) {
  give_up_if(
      {problem_code::unknown_outcome, "the node that owns this id is slow; send the same request again"},
      [&](const awaited_answer& each) { return now >= each.give_up_at; });
}

}  // namespace holdfast
