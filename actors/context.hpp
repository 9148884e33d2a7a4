#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "holdfast/actors/worker.hpp"
#include "holdfast/config/settings.hpp"
#include "holdfast/messages/links.hpp"
#include "holdfast/persistence/ledger.hpp"
#include "holdfast/persistence/ledger_reader.hpp"

namespace holdfast {

/// Figures that one actor sets and others read. No sale depends on them.
struct gauges {
  std::atomic<bool> is_ready{false};
  std::atomic<std::int64_t> partitions{0};
  std::atomic<std::int64_t> buckets{0};
  /// The weight of the desk's jobs.
  std::atomic<std::int64_t> queued{0};
  /// While the desk has expiries to catch up with, how far it has come.
  std::atomic<instant> expiry_backlog{instant{}};
};

/// One side of the ledger, and the worker on which alone it may be used.
template <class Side>
struct ledger_lane {
  Side& side;
  std::shared_ptr<worker> thread;
};

/// Everything that a node's actors know of the world. The ledger may be closed once its workers have stopped;
/// the rest lives as long as any actor does.
struct context {
  context(settings configured, std::shared_ptr<const wall_clock> time, std::shared_ptr<links> network,
          ledger_lane<ledger> writer, ledger_lane<ledger_reader> reader)
      : options(std::move(configured)),
        clock(std::move(time)),
        peers(std::move(network)),
        writing(std::move(writer)),
        reading(std::move(reader)) {}

  settings options;
  std::shared_ptr<const wall_clock> clock;
  std::shared_ptr<links> peers;
  ledger_lane<ledger> writing;
  ledger_lane<ledger_reader> reading;
  gauges figures;
};

using context_ptr = std::shared_ptr<context>;

}  // namespace holdfast
