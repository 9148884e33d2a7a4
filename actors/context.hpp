#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>

#include "holdfast/actors/meters.hpp"
#include "holdfast/actors/worker.hpp"
#include "holdfast/config/settings.hpp"
#include "holdfast/messages/links.hpp"
#include "holdfast/persistence/ledger.hpp"
#include "holdfast/persistence/ledger_reader.hpp"
#include "holdfast/persistence/roster.hpp"
#include "holdfast/persistence/stock_mirror.hpp"

namespace holdfast {

/// The reconciler's last pass, for as long as the ledger lacks it.
class pass_in_memory {
public:
  void set(std::optional<reconciliation> pass) {
    const std::scoped_lock lock{mutex_};
    pass_ = std::move(pass);
  }

  [[nodiscard]] std::optional<reconciliation> read() const {
    const std::scoped_lock lock{mutex_};
    return pass_;
  }

private:
  mutable std::mutex mutex_;
  std::optional<reconciliation> pass_;
};

/// Figures that one actor sets and others read. No sale depends on them.
struct gauges {
  std::atomic<bool> is_coordinator_ready{false};
  std::atomic<bool> is_index_warm{false};
  std::atomic<bool> is_coordinator_failing{false};
  std::atomic<bool> is_writer_failing{false};
  std::atomic<bool> is_index_failing{false};
  /// Whether the ledger has taken the node's last beat, and did so lately.
  std::atomic<bool> is_beating{false};
  std::atomic<std::int64_t> buckets{0};
  /// The weight of the coordinator's jobs.
  std::atomic<std::int64_t> queued{0};
  /// While the coordinator has expiries to catch up with, how far it has come.
  std::atomic<instant> expiry_backlog{instant{}};
  /// No hold that is still open was due before this.
  std::atomic<instant> earliest_due{instant::max()};
  std::atomic<position> unindexed{0};
  /// The places in all queues, while this node is the writer.
  std::atomic<std::int64_t> waiters{0};
  std::atomic<std::int64_t> preorders{0};
  pass_in_memory unstored_pass;
  meters measured;
};

/// One side of the ledger, and the worker on which alone it may be used.
template <class Side>
struct ledger_side {
  Side& side;
  std::shared_ptr<worker> thread;
};

/// Everything that a node's actors know of the world. The ledger may be closed once its workers have stopped;
/// the rest lives as long as any actor does.
struct context {
  settings options;
  /// The node's number, name and address.
  member self;
  std::shared_ptr<const wall_clock> clock;
  std::shared_ptr<links> peers;
  ledger_side<ledger> writing;
  /// Look-ups and loads, which buyers wait for. No search or merge shares their thread.
  ledger_side<ledger_lookup> looking_up;
  ledger_side<ledger_lookup> indexing;
  ledger_side<ledger_reader> searching;
  ledger_side<ledger_upkeep> upkeep;
  ledger_side<roster> beating;
  std::optional<ledger_side<stock_mirror>> mirroring;
  std::shared_ptr<gauges> figures = std::make_shared<gauges>();
  /// A new writer reads a wait-list in parts of this many, between which look-ups get their turn.
  std::size_t waiters_per_load = 4'096;
};

using context_ptr = std::shared_ptr<context>;

}  // namespace holdfast
