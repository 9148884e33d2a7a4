#pragma once

#include "holdfast/persistence/sqlite/database.hpp"
#include "simulator/exchange.hpp"
#include "simulator/machine.hpp"

namespace holdfast::testing {

/// A cluster, its ledger, the model that watches it, and every exchange with a caller. Any call that lets
/// time pass may throw `broken_promise`.
class world {
public:
  /// No node is running yet.
  world(std::uint64_t seed, fault_counts& faults);

  /// Starts the node of a slot, unless it is running.
  void start(std::size_t slot);

  /// Null while that node is down.
  [[nodiscard]] machine* node(std::size_t slot) { return machines_.at(slot).get(); }
  [[nodiscard]] std::size_t slots() const { return machines_.size(); }
  [[nodiscard]] std::vector<machine*> running();

  /// Ends a machine without a word. As after any end, another starts in its slot a little later.
  void cut_power(machine& victim);

  const exchange& send(machine& to, command request, manner wishes = {});

  /// Returns false if `is_done` has not come true within `patience`.
  bool run_until(const std::function<bool()>& is_done, millis patience);
  void run_for(millis duration) {
    run_until([] { return false; }, duration);
  }

  [[nodiscard]] const std::deque<exchange>& calls() const { return calls_; }
  [[nodiscard]] sql::connection& database() { return database_; }

  timeline time;
  model shop;

private:
  void step(instant end);
  void label_trace(const machine* running) const;
  void on_answer(tagged_answer& answered);
  void follow_ledger();

  sqlite::database database_{{}, sqlite::database::access::create};
  network network_{time};
  surroundings around_;
  settings options_;
  std::deque<exchange> calls_;
  /// Checks run inside the product's code, which must not see them throw.
  std::exception_ptr broken_;
  std::int64_t steps_ = 0;
  std::vector<std::unique_ptr<machine>> machines_;
};

}  // namespace holdfast::testing
