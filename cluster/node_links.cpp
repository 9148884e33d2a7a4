#include "holdfast/cluster/node_links.hpp"

#include <mutex>

#include <spdlog/spdlog.h>

#include "holdfast/cluster/wire_format.hpp"

namespace holdfast {

node_links::node_links(node_number here, wire* network) : here_(here), network_(network), workers_{here} {
  for (std::atomic<node_number>& owner : owners_) owner = here;
}

std::vector<node_number> node_links::workers() const {
  const std::shared_lock lock{mutex_};
  return workers_;
}

void node_links::follow(const cluster_view& view) {
  const std::unique_lock lock{mutex_};
  // First, so that no command goes to a new owner under the old plan's number.
  plan_ = view.plan;
  std::ranges::copy(view.owners, owners_.begin());
  workers_ = workers_in(view.owners);
}

void node_links::dial(const member& peer) {
  const std::shared_lock lock{mutex_};
  if (network_ != nullptr && !linked_.contains(peer.number)) network_->dial(peer);
}

void node_links::hang_up(node_number peer) {
  const std::shared_lock lock{mutex_};
  if (network_ != nullptr) network_->hang_up(peer);
}

std::vector<node_number> node_links::linked() const {
  const std::shared_lock lock{mutex_};
  return {linked_.begin(), linked_.end()};
}

bool node_links::can_reach(node_number node) const {
  const std::shared_lock lock{mutex_};
  return node == here_ || linked_.contains(node);
}

void node_links::close() {
  actors_.close();
  const std::unique_lock lock{mutex_};
  network_ = nullptr;
}

bool node_links::deliver(any_address to, caf::message content) {
  if (to.node == here_) return hand_over(to.actor, std::move(content));
  std::string frame = to_frame({to.actor, std::move(content)});
  const std::shared_lock lock{mutex_};
  if (network_ == nullptr || !linked_.contains(to.node)) return false;
  network_->send(to.node, std::move(frame));
  return true;
}

void node_links::on_linked(node_number peer) {
  {
    const std::unique_lock lock{mutex_};
    linked_.insert(peer);
  }
  send(membership_on(here_), beat_now{});
}

void node_links::on_frame(node_number peer, std::string_view frame) {
  tl::expected<envelope, frame_fault> opened = from_frame(frame);
  if (opened) {
    hand_over(opened->actor, std::move(opened->content));
    return;
  }
  // No actor here waits for an unknown message. Dropping a known one would leave a gap in an ordered stream.
  const bool is_harmless = opened.error() == frame_fault::unknown_message;
  spdlog::error("node #{} sent a message {}; {}", fmt::underlying(peer), to_text(opened.error()),
                is_harmless ? "ignoring it" : "ending the link");
  if (!is_harmless) hang_up(peer);
}

void node_links::on_unlinked(node_number peer) {
  {
    const std::unique_lock lock{mutex_};
    linked_.erase(peer);
  }
  send(router_on(here_), peer_lost{peer});
  send(coordinator_on(here_), peer_lost{peer});
  send(quota_manager_on(here_), peer_lost{peer});
  send(membership_on(here_), peer_lost{peer});
}

}  // namespace holdfast
