#pragma once

#include <map>
#include <optional>
#include <set>

#include "holdfast/actors/steady_time.hpp"
#include "holdfast/messages/links.hpp"

namespace holdfast {

/// The snapshot barriers that a coordinator is at. It commits no job from a request to count until every
/// other coordinator has stopped too; `snapshot` says why.
class barriers {
public:
  explicit barriers(links& peers) : peers_(peers) {}

  void on_request(count_grants request, steady_time now);
  void on_arrival(const at_barrier& news, steady_time now);

  /// Tells the other coordinators that this one has stopped, so no commit may be in flight. Returns a request
  /// that all coordinators have stopped for.
  [[nodiscard]] std::optional<count_grants> arrive();

  /// Gives up the barriers that have stood since `cutoff` or longer.
  void give_up(steady_time cutoff);

  /// Tells the quota manager that this coordinator will not count.
  void decline(const count_grants& request);

  [[nodiscard]] bool is_empty() const { return barriers_.empty(); }
  [[nodiscard]] bool is_holding_commits() const;

private:
  struct barrier {
    steady_time since;
    /// Absent while only other coordinators have spoken of it.
    std::optional<count_grants> request;
    std::set<node_number> arrived;
  };

  links& peers_;
  std::map<barrier_id, barrier> barriers_;
};

}  // namespace holdfast
