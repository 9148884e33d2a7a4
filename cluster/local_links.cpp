#include "holdfast/cluster/local_links.hpp"

#include <mutex>

namespace holdfast {
namespace {

void kill(const caf::strong_actor_ptr& actor) {
  caf::anon_send_exit(actor, caf::exit_reason::user_shutdown);
}

}  // namespace

// Letting go of the last handle ends an actor on the spot, and it may call back here. So no handle is dropped
// under the lock.

void local_links::bind(any_address where, caf::strong_actor_ptr actor) {
  std::unique_lock lock{mutex_};
  if (is_closed_) {
    lock.unlock();
    return kill(actor);
  }
  actors_[where.actor].swap(actor);
}

void local_links::unbind(any_address where) {
  const caf::strong_actor_ptr leaving = actor_at(where);
  const std::unique_lock lock{mutex_};
  actors_.erase(where.actor);
}

void local_links::close() {
  std::unique_lock lock{mutex_};
  is_closed_ = true;
  const auto all = std::exchange(actors_, {});
  lock.unlock();
  for (const auto& [number, actor] : all) kill(actor);
}

caf::strong_actor_ptr local_links::actor_at(any_address where) const {
  const std::shared_lock lock{mutex_};
  const auto found = actors_.find(where.actor);
  return found == actors_.end() ? nullptr : found->second;
}

bool local_links::deliver(any_address to, caf::message content) {
  const caf::strong_actor_ptr actor = actor_at(to);
  if (!actor || actor->get()->getf(caf::abstract_actor::is_terminated_flag)) return false;
  actor->enqueue(nullptr, caf::make_message_id(), std::move(content), nullptr);
  return true;
}

}  // namespace holdfast
