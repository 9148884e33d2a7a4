#include "holdfast/cluster/address_book.hpp"

#include <mutex>

namespace holdfast {
namespace {

void kill(const caf::strong_actor_ptr& actor) {
  caf::anon_send_exit(actor, caf::exit_reason::user_shutdown);
}

}  // namespace

// Letting go of the last handle ends an actor on the spot, and it may call back here. So no handle is dropped
// under the lock.

void address_book::bind(std::uint64_t number, caf::strong_actor_ptr actor) {
  std::unique_lock lock{mutex_};
  if (is_closed_) {
    lock.unlock();
    return kill(actor);
  }
  actors_[number].swap(actor);
}

void address_book::unbind(std::uint64_t number) {
  const caf::strong_actor_ptr leaving = actor_at(number);
  const std::unique_lock lock{mutex_};
  actors_.erase(number);
}

void address_book::close() {
  std::unique_lock lock{mutex_};
  is_closed_ = true;
  const auto all = std::exchange(actors_, {});
  lock.unlock();
  for (const auto& [number, actor] : all) kill(actor);
}

caf::strong_actor_ptr address_book::actor_at(std::uint64_t number) const {
  const std::shared_lock lock{mutex_};
  const auto found = actors_.find(number);
  return found == actors_.end() ? nullptr : found->second;
}

bool address_book::deliver(std::uint64_t number, caf::message content) const {
  const caf::strong_actor_ptr actor = actor_at(number);
  if (!actor || actor->get()->getf(caf::abstract_actor::is_terminated_flag)) return false;
  actor->enqueue(nullptr, caf::make_message_id(), std::move(content), nullptr);
  return true;
}

}  // namespace holdfast
