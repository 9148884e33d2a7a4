#include <map>

#include "holdfast/actors/node_actor.hpp"
#include "holdfast/actors/spawn.hpp"

namespace holdfast {
namespace {

using supervisor_actor = receiver_of<continuation>;

caf::strong_actor_ptr start(caf::actor_system& system, const context_ptr& shared, role part) {
  const auto spawned = [&](auto spawn) {
    return caf::actor_cast<caf::strong_actor_ptr>(spawn(system, shared));
  };
  caf::strong_actor_ptr child = part == router_role          ? spawned(spawn_router)
                                : part == coordinator_role   ? spawned(spawn_coordinator)
                                : part == writer_role        ? spawned(spawn_writer)
                                : part == quota_manager_role ? spawned(spawn_quota_manager)
                                : part == reconciler_role    ? spawned(spawn_reconciler)
                                : part == membership_role    ? spawned(spawn_membership)
                                                             : spawned(spawn_indexer);
  shared->peers->bind({shared->peers->here(), part}, child);
  return child;
}

/// Replaces the actors that hold nothing but soft state. The others owe callers their
/// answers, so the loss of one ends the process: its callers then know to retry.
class supervisor : public node_actor<supervisor_actor> {
public:
  supervisor(caf::actor_config& config, context_ptr shared, std::map<role, caf::strong_actor_ptr> children)
      : node_actor(config, std::move(shared)), children_(std::move(children)) {}

  const char* name() const override { return "supervisor"; }

  behavior_type make_behavior() override {
    set_down_handler([this](const caf::down_msg& down) { on_down(down); });
    for (const auto& [part, child] : children_) monitor(child);
    return {[](const continuation& next) { next.resume(); }};
  }

private:
  void on_down(const caf::down_msg& down) {
    if (peers().is_closed()) return;
    for (auto& [part, child] : children_) {
      if (child != down.source) continue;
      ensure(part == indexer_role || part == quota_manager_role || part == reconciler_role,
             "only soft state is lost");
      child = start(system(), shared_context(), part);
      monitor(child);
      spdlog::warn("replaced a lost actor ({})", system().render(down.reason));
    }
  }

  std::map<role, caf::strong_actor_ptr> children_;
};

}  // namespace

node_handle start_actors(caf::actor_system& system, const context_ptr& shared) {
  std::map<role, caf::strong_actor_ptr> children;
  // In this order, an actor's peers are there by the time it speaks to them.
  for (const role part : {indexer_role, writer_role, quota_manager_role, coordinator_role, reconciler_role,
                          router_role, membership_role}) {
    children[part] = start(system, shared, part);
  }
  auto handle = caf::actor_cast<node_handle>(children.at(router_role));
  shared->peers->bind(
      {shared->peers->here(), supervisor_role},
      caf::actor_cast<caf::strong_actor_ptr>(system.spawn<supervisor>(shared, std::move(children))));
  return handle;
}

}  // namespace holdfast
