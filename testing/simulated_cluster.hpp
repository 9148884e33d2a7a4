#pragma once

#include <memory>

#include "holdfast/config/settings.hpp"
#include "holdfast/domain/commands/answers.hpp"
#include "holdfast/testing/opening_time.hpp"

namespace holdfast::testing {

/// Real nodes on a ledger in memory, with no threads and no sockets. Time passes only inside these calls, and
/// the seed decides every race, so a test that fails once fails again. Nodes are numbered from 0.
class simulated_cluster {
public:
  using ticket = std::size_t;

  /// Returns once the nodes share the partitions. Of `options`, those for listeners, storage and subscribers
  /// have no effect.
  explicit simulated_cluster(std::size_t nodes, std::uint64_t seed = 1, settings options = {});
  simulated_cluster(const simulated_cluster&) = delete;
  simulated_cluster& operator=(const simulated_cluster&) = delete;
  ~simulated_cluster();

  /// Returns at once. A node that is down never answers.
  ticket send(std::size_t node, command request, request_options wishes = {});

  /// Lets time pass until the answer is there. There is none if the node ends first, or takes a minute.
  std::optional<answer> await(ticket sent);

  /// Does as a shop should: sends the command to one node after another until the answer is neither `busy`
  /// nor `unknown_outcome`. Throws `std::runtime_error` after a minute of that.
  answer insist(const command& request);

  void run_for(millis duration);
  [[nodiscard]] instant now() const;

  // Each of these throws `std::logic_error` if the node is down.

  /// As `kill -9`: its peers see the links close.
  void kill(std::size_t node);
  /// Its peers are told nothing.
  void cut_power(std::size_t node);
  /// As SIGTERM. It returns when the node has ended.
  void stop(std::size_t node);
  void freeze(std::size_t node, millis duration);
  /// From the other nodes, but not from the ledger.
  void cut_off(std::size_t node, millis duration);
  /// The node's next commit is stored, and the node dies before it can answer.
  void kill_after_next_commit(std::size_t node);

  /// Starts a node again, unless it is running.
  void start(std::size_t node);
  [[nodiscard]] bool is_running(std::size_t node) const;

  /// What `holdfast audit` would find wrong.
  [[nodiscard]] std::vector<std::string> audit();

private:
  struct parts;
  std::unique_ptr<parts> parts_;
};

}  // namespace holdfast::testing
