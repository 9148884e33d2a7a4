#pragma once

#include "holdfast/testing/simulation.hpp"
#include "simulator/exchange.hpp"
#include "simulator/judge/judge.hpp"
#include "simulator/planted_bugs.hpp"

namespace holdfast::testing {

/// A simulation with random settings, the judge that watches it, and every exchange with a caller. A node
/// that ends starts again a little later. Any call that lets time pass may throw `broken_promise`.
class world final : public simulation {
public:
  world(timeline& seeded, fault_counts& faults, const planted_bug& bug);

  const exchange& send(machine& to, command request);

  /// As one submission. Their exchanges are the last of `calls`.
  void send_together(machine& to, const std::vector<request_with_options>& requests);

  /// Throws unless some node gives a clear answer before long.
  const answer& insist(const command& request);

  [[nodiscard]] const std::deque<exchange>& calls() const { return calls_; }

  timeline& time;
  ledger_feed feed{database()};
  judge referee{time.now};

private:
  world(timeline& seeded, fault_counts& faults, planted_bug bug, settings options);

  void on_answer(tagged_answer& answered) override;
  void on_commit() override;
  void on_message(caf::message& content) override;
  void after_step() override;
  void on_gone(std::size_t slot) override;

  void keep_first_failure(const std::function<void()>& check);

  /// A copy, since a bug may remember what it has seen.
  planted_bug bug_;
  std::deque<exchange> calls_;
  std::exception_ptr broken_;
  std::int64_t steps_ = 0;
};

}  // namespace holdfast::testing
