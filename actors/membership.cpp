#include <map>
#include <set>

#include "holdfast/actors/node_actor.hpp"
#include "holdfast/actors/spawn.hpp"

namespace holdfast {
namespace {

/// Whether `node` got a partition from one that now has none.
bool is_takeover(const cluster_view& before, const cluster_view& after, node_number node) {
  for (std::size_t partition = 0; partition < partition_count; ++partition) {
    const node_number previous = before.owners.at(partition);
    if (previous != node_number::none && after.owners.at(partition) == node &&
        after.partitions_of(previous) == 0)
      return true;
  }
  return false;
}

/// Keeps the node in the cluster. It beats in the ledger, where it also learns who else is there and who owns
/// what; it links to those nodes, and gives up the ones that fall silent.
///
/// A node that has the ledger to itself beats until it has a plan, and then rests.
class membership : public node_actor<membership_actor> {
public:
  using node_actor::node_actor;

  const char* name() const override { return "membership"; }

  behavior_type make_behavior() override {
    tick();
    return {
        [this](const ping& heard) {
          silent_ticks_[heard.from] = 0;
          if (heard.plan > view_.plan) beat();
        },
        [this](const peer_lost& news) { on_peer_lost(news.peer); },
        [this](beat_now /*request*/) { beat(); },
        [this](const drain& request) { leave(request.done); },
        [](const continuation& next) { next.resume(); },
    };
  }

private:
  [[nodiscard]] bool is_at_rest() const { return is_leaving_ || (options().is_alone() && view_.plan > 0); }

  /// Silence is counted in ticks, not in time, so that a node which was itself held up blames nobody.
  void tick() {
    if (is_at_rest()) return;
    for (const node_number peer : peers().linked()) {
      if (++silent_ticks_[peer] <= options().peers.beats_per_silence()) continue;
      spdlog::warn("the node {:?} has fallen silent", name_of(peer));
      peers().hang_up(peer);
    }
    ping_peers();
    if (steady_now() - last_beat_at_ >= options().peers.lease() && figures().is_beating.exchange(false)) {
      is_failing_ = true;
      spdlog::error("the ledger has stopped answering");
    }
    const bool is_troubled =
        figures().is_beating &&
        (figures().is_coordinator_failing || figures().is_writer_failing || figures().is_index_failing);
    troubled_ticks_ = is_troubled ? troubled_ticks_ + 1 : 0;
    beat();
    // Other nodes write to the journal too.
    peers().send(indexer_on(peers().here()), journal_grew{});
    after(options().peers.beat(), [this] { tick(); });
  }

  void ping_peers() {
    for (const node_number peer : peers().linked()) {
      peers().send(membership_on(peer), ping{peers().here(), view_.plan});
    }
  }

  void on_peer_lost(node_number peer) {
    if (!is_leaving_) spdlog::info("the link to the node {:?} has ended", name_of(peer));
    silent_ticks_.erase(peer);
    beat();
  }

  void beat() {
    is_beat_wanted_ = is_beat_under_way_;
    if (is_at_rest() || std::exchange(is_beat_under_way_, true)) return;
    member self = shared_context()->self;
    self.is_able = options().is_alone() ||
                   (figures().is_index_warm && troubled_ticks_ <= 2 * options().peers.beats_per_silence());
    self.buckets = figures().buckets;
    self.hears = peers().linked();
    offload(
        sides().beating, [self](roster& nodes) { return nodes.beat(self); },
        [this](fallible<cluster_view> seen) { on_beaten(std::move(seen)); });
  }

  void on_beaten(fallible<cluster_view> seen) {
    is_beat_under_way_ = false;
    figures().is_beating = seen.has_value();
    if (seen) {
      if (std::exchange(is_failing_, false)) spdlog::info("the ledger can be reached again");
      last_beat_at_ = steady_now();
      adopt(std::move(*seen));
    } else if (!std::exchange(is_failing_, true)) {
      spdlog::error("cannot reach the ledger: {}", seen.error());
    }
    if (is_beat_wanted_) beat();
  }

  void adopt(cluster_view seen) {
    const bool has_plan_changed = seen.plan != view_.plan;
    const node_number here = peers().here();
    if (has_plan_changed && is_takeover(view_, seen, here)) figures().measured.note_takeover();
    view_ = std::move(seen);
    peers().send(router_on(here), cluster_seen{view_});
    peers().send(writer_on(here), cluster_seen{view_});
    // The younger node dials, so that two never dial each other.
    for (const member& each : view_.members) {
      if (each.number == here || !view_.is_alive(each, options().peers.lease())) continue;
      if (each.number < here && !each.address.empty()) peers().dial(each);
      if (met_.insert(each.number).second) warn_of_mistakes(each);
    }
    if (!has_plan_changed) return;

    peers().follow(view_);
    peers().send(quota_manager_on(here), plan_changed{});
    peers().send(coordinator_on(here), plan_changed{});
    ping_peers();
    if (options().is_alone()) return;
    spdlog::info("plan {}: this node has {} of {} partitions, shared among {}", view_.plan,
                 view_.partitions_of(here), partition_count, workers_in(view_.owners).size());
  }

  void warn_of_mistakes(const member& other) const {
    const member& self = shared_context()->self;
    if (other.name == self.name) spdlog::warn("another live node is also named {:?}", self.name);
    if (other.address.empty() || self.address.empty()) {
      spdlog::warn("this node and {:?} share a ledger, but cannot both sell unless both have --cluster",
                   other.name);
    }
  }

  /// If this fails, the others take over all the same when the links end.
  void leave(const std::function<void()>& then) {
    is_leaving_ = true;
    if (options().is_alone()) return then();
    offload(
        sides().beating,
        [here = peers().here()](roster& nodes) {
          nodes.leave(here);
          return here;
        },
        [then](const fallible<node_number>& left) {
          if (!left) spdlog::warn("cannot hand the partitions over: {}", left.error());
          then();
        });
  }

  [[nodiscard]] std::string name_of(node_number peer) const {
    const auto found = std::ranges::find(view_.members, peer, &member::number);
    return found != view_.members.end() ? found->name : fmt::format("#{}", fmt::underlying(peer));
  }

  cluster_view view_;
  std::map<node_number, int> silent_ticks_;
  std::set<node_number> met_;
  /// For how long the node could beat, but not sell.
  int troubled_ticks_ = 0;
  steady_time last_beat_at_;
  bool is_beat_under_way_ = false;
  bool is_beat_wanted_ = false;
  bool is_failing_ = false;
  bool is_leaving_ = false;
};

}  // namespace

membership_actor spawn_membership(caf::actor_system& system, context_ptr shared) {
  return system.spawn<membership>(std::move(shared));
}

}  // namespace holdfast
