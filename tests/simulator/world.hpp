#pragma once

#include "holdfast/testing/simulation.hpp"
#include "simulator/exchange.hpp"

namespace holdfast::testing {

/// A simulation with random settings, the model that watches it, and every exchange with a caller. A node
/// that ends starts again a little later. Any call that lets time pass may throw `broken_promise`.
class world final : public simulation {
public:
  world(timeline& seeded, fault_counts& faults);

  const exchange& send(machine& to, command request, request_options wishes = {});

  [[nodiscard]] const std::deque<exchange>& calls() const { return calls_; }

  timeline& time;
  model shop;

private:
  world(timeline& seeded, fault_counts& faults, settings options);

  void on_answer(tagged_answer& answered) override;
  void on_commit() override;
  void after_step() override;
  void on_gone(std::size_t slot) override;

  std::deque<exchange> calls_;
  std::exception_ptr broken_;
  std::int64_t steps_ = 0;
};

}  // namespace holdfast::testing
