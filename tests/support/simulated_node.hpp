#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "holdfast/config/settings.hpp"
#include "holdfast/persistence/ledger.hpp"
#include "support/vocabulary.hpp"

namespace holdfast::testing {

/// How many commands ended in each way.
using outcomes = std::map<std::string, std::int64_t>;

/// What a test makes go wrong. A count is how many more times it happens.
struct faults {
  int lost_grants = 0;
  int lost_news = 0;
  /// The coordinator is not told of a hold that is due.
  int dropped_deadlines = 0;
  int refused_commits = 0;
  /// Stored, but reported as unknown.
  int commits_unknown_but_stored = 0;
  int commits_unknown_and_lost = 0;
  bool is_ledger_stalled = false;
  /// Searches, merges and checkpoints.
  bool is_background_stalled = false;
};

/// A node's real actors on a real SQLite ledger, under CAF's test scheduler and a virtual clock. Nothing runs
/// unless the test says so, and the seed decides which actor or worker goes next.
class simulated_node {
public:
  using ticket = std::size_t;

  explicit simulated_node(settings options = {}, std::uint64_t seed = 1);
  simulated_node(const simulated_node&) = delete;
  simulated_node& operator=(const simulated_node&) = delete;
  ~simulated_node();

  /// Sends a command, and lets time pass until it is answered.
  answer operator()(command request);

  ticket send(command request, request_options wishes = {});
  [[nodiscard]] bool is_answered(ticket sent) const;
  answer await(ticket sent);

  /// Sends `count` orders for one unit. Their ids are "rush-1", "rush-2" and so on, over all calls.
  std::vector<ticket> rush(const sku_name& sku, int count);

  outcomes tally(const std::vector<ticket>& sent);

  /// Runs at most `count` messages or calls to the ledger.
  void step(std::size_t count);

  /// Runs until there is nothing left to do at this time.
  void settle();
  void wait(millis duration);

  /// Drops all that is in memory, as `kill -9` would. Commands that were not answered never are.
  void crash_and_restart(millis downtime = {});

  void kill_bucket();
  void kill_quota_manager();

  /// Gives a bucket units of the first pool that do not exist, or takes some away.
  void plant_drift(units count);

  [[nodiscard]] stock_figures stock(const sku_name& sku);
  [[nodiscard]] std::int64_t buckets();
  [[nodiscard]] instant now() const;
  [[nodiscard]] std::filesystem::path ledger_file() const;
  [[nodiscard]] std::vector<std::string> audit() const;

  faults planned;
  /// The rows of each commit that the ledger was given.
  std::vector<std::size_t> commits;
  std::int64_t looked_up = 0;
  int gathers = 0;

private:
  struct world;
  std::unique_ptr<world> world_;
};

}  // namespace holdfast::testing
