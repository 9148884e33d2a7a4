#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/actors/outbox.hpp"
#include "holdfast/actors/steady_time.hpp"
#include "holdfast/config/settings.hpp"

namespace holdfast {

/// Passes a router's commands to the coordinators of other nodes, and sees that each is answered exactly
/// once, whatever becomes of that node. It sends nothing twice: a second try could overtake a later command.
class forwarder {
public:
  forwarder(links& peers, outbox& answers, const settings& options)
      : peers_(peers), answers_(answers), options_(options) {}

  void forward(node_number owner, submission work, steady_time now);
  void on_relayed(relayed& back);
  void on_peer_lost(node_number peer);
  void give_up_overdue(steady_time now);

  [[nodiscard]] bool is_idle() const { return awaited_.empty(); }

private:
  struct awaited_answer {
    caller from;
    node_number owner{};
    std::int64_t weight = 0;
    steady_time give_up_at;
  };

  [[nodiscard]] bool has_room_for(const command& request) const;
  void conclude(const awaited_answer& awaited, answer&& reply);
  void give_up_if(const problem& reply, const auto& is_hopeless);

  links& peers_;
  outbox& answers_;
  const settings& options_;
  std::uint64_t last_tag_ = 0;
  boost::unordered_flat_map<std::uint64_t, awaited_answer> awaited_;
  std::int64_t weight_ = 0;
};

}  // namespace holdfast
