#include "holdfast/testing/simulation.hpp"

#include <boost/container/small_vector.hpp>

#include "holdfast/persistence/sql/schema.hpp"

namespace holdfast::testing {

simulation::simulation(timeline& time, fault_counts& faults, settings options, std::size_t slots)
    : time_(time),
      standby_(database_, time, faults, [this] { on_commit(); }),
      around_{time,
              network_,
              database_,
              standby_,
              faults,
              [this] { on_commit(); },
              [this](tagged_answer& each) { on_answer(each); },
              [this](caf::message& content) { on_message(content); }},
      options_(std::move(options)),
      machines_(slots) {
  options_.cluster.emplace();
  sql::migrate(database_);
}

void simulation::start(std::size_t slot) {
  if (machines_.at(slot)) return;
  // A node cannot join without a commit.
  if (standby_.was_away_since(time_.now)) return time_.after(50ms, [this, slot] { start(slot); });
  options_.node = std::string(1, static_cast<char>('a' + slot));
  machines_[slot] = std::make_unique<machine>(around_, options_);
  spdlog::info("the node {} starts as #{}", options_.node, fmt::underlying(machines_[slot]->number()));
}

std::vector<machine*> simulation::running() {
  std::vector<machine*> found;
  for (const auto& each : machines_) {
    if (each) found.push_back(each.get());
  }
  return found;
}

void simulation::cut_power(machine& victim) {
  const auto found = std::ranges::find(machines_, &victim, &std::unique_ptr<machine>::get);
  spdlog::info("#{} is gone", fmt::underlying(victim.number()));
  found->reset();
  on_gone(found - machines_.begin());
}

bool simulation::run_until(const std::function<bool()>& is_done, millis patience) {
  for (const instant end = time_.now + patience; !is_done(); step(end)) {
    if (time_.now >= end) return false;
  }
  return true;
}

/// Log lines then show the virtual time, and the node that wrote them.
void simulation::label_trace(const machine* running) const {
  if (!spdlog::should_log(spdlog::level::debug)) return;
  spdlog::set_pattern(
      fmt::format("{:>6} ms {:>3}  %v", (time_.now - opening_time).count(),
                  running != nullptr ? fmt::format("#{}", fmt::underlying(running->number())) : ""));
}

void simulation::step(instant end) {
  instant next = std::min(end, time_.next_due());
  // Null stands for the agenda.
  boost::container::small_vector<machine*, 8> due;
  if (time_.next_due() <= time_.now) due.push_back(nullptr);
  for (const auto& each : machines_) {
    if (!each) continue;
    each->catch_up();
    const instant own = each->next_due();
    if (own <= time_.now) due.push_back(each.get());
    next = std::min(next, own);
  }

  // Work takes time too, so timers ring in the middle of it.
  if (due.empty() || time_.one_in(100)) {
    time_.now = std::max(next, time_.now + 1ms);
  } else if (machine* chosen = time_.any_of(due); chosen == nullptr) {
    label_trace(nullptr);
    time_.run_one();
  } else {
    label_trace(chosen);
    chosen->step();
    after_step();
    if (!chosen->has_ended) return;
    chosen->plug().close_all();
    cut_power(*chosen);
  }
}

}  // namespace holdfast::testing
