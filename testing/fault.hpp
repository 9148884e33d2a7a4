#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <spdlog/spdlog.h>

#include "holdfast/persistence/membership.hpp"

namespace holdfast::testing {

enum class fault : std::uint8_t {
  crash,
  power_cut,
  crash_after_commit,
  shutdown,
  freeze,
  freeze_after_commit,
  link_dropped,
  link_slowed,
  link_cut,
  node_cut_off,
  clock_skewed,
  commit_refused,
  commit_unknown_and_lost,
  commit_unknown_but_stored,
  ledger_stalled,
  ledger_away,
  actor_killed,
  units_invented,
  batch_delayed,
  reply_lost,
  commit_unconfirmed,
  history_shortened,
};

inline constexpr std::array fault_names = std::to_array<std::string_view>({"crash",
                                                                           "power cut",
                                                                           "crash after a commit",
                                                                           "shutdown",
                                                                           "freeze",
                                                                           "freeze after a commit",
                                                                           "link dropped",
                                                                           "link slowed",
                                                                           "link cut",
                                                                           "node cut off",
                                                                           "clock skewed",
                                                                           "commit refused",
                                                                           "commit unknown and lost",
                                                                           "commit unknown but stored",
                                                                           "ledger stalled",
                                                                           "ledger away",
                                                                           "actor killed",
                                                                           "units invented",
                                                                           "batch delayed",
                                                                           "reply lost",
                                                                           "commit unconfirmed",
                                                                           "history shortened"});

/// Counts the faults that took effect, not those that were planned.
struct fault_counts {
  void note(fault kind, node_number victim) {
    ++fired.at(static_cast<std::size_t>(kind));
    spdlog::info("FAULT on #{}: {}", fmt::underlying(victim), fault_names.at(static_cast<std::size_t>(kind)));
  }

  std::array<std::int64_t, fault_names.size()> fired{};
};

}  // namespace holdfast::testing
