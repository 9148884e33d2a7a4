#pragma once

#include "holdfast/persistence/sqlite/database.hpp"
#include "holdfast/testing/machine.hpp"

namespace holdfast::testing {

/// Machines on one ledger and one network, of which the timeline's seed decides what runs next.
class simulation {
public:
  /// No node is running yet. `time` and `faults` must outlive this.
  simulation(timeline& time, fault_counts& faults, settings options, std::size_t slots);
  simulation(const simulation&) = delete;
  simulation& operator=(const simulation&) = delete;
  virtual ~simulation() = default;

  /// Starts the node of a slot, unless it is running.
  void start(std::size_t slot);

  /// Null while that node is down.
  [[nodiscard]] machine* node(std::size_t slot) { return machines_.at(slot).get(); }
  [[nodiscard]] std::size_t slots() const { return machines_.size(); }
  [[nodiscard]] std::vector<machine*> running();

  /// Ends a machine without a word.
  void cut_power(machine& victim);

  /// Returns false if `is_done` has not come true within `patience`.
  bool run_until(const std::function<bool()>& is_done, millis patience);
  void run_for(millis duration) {
    run_until([] { return false; }, duration);
  }

  [[nodiscard]] sql::connection& database() { return database_; }
  [[nodiscard]] standby& replica() { return standby_; }

protected:
  // These three run inside the product's code, and must not throw.
  virtual void on_answer(tagged_answer& answered) = 0;
  virtual void on_commit() {}
  virtual void on_message(caf::message& /*content*/) {}

  virtual void after_step() {}
  virtual void on_gone(std::size_t /*slot*/) {}

private:
  void step(instant end);
  void label_trace(const machine* running) const;

  timeline& time_;
  sqlite::database database_{{}, sqlite::database::access::create};
  standby standby_;
  network network_{time_};
  surroundings around_;
  settings options_;
  std::vector<std::unique_ptr<machine>> machines_;
};

}  // namespace holdfast::testing
