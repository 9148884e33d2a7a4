#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <random>

#include "holdfast/actors/worker.hpp"
#include "holdfast/testing/opening_time.hpp"

namespace holdfast::testing {

/// The true time, the one source of chance, and what is planned to happen.
class timeline {
public:
  explicit timeline(std::uint64_t seed) : random_(seed) {}

  // Not the standard's distributions, which differ between libraries.
  std::int64_t below(std::int64_t bound) { return static_cast<std::int64_t>(random_() % bound); }
  bool one_in(std::int64_t count) { return below(count) == 0; }
  millis up_to(millis longest) { return millis{below(longest.count() + 1)}; }
  auto& any_of(auto& choices) { return choices[below(std::ssize(choices))]; }

  void after(millis delay, std::function<void()> event) { agenda_.emplace(now + delay, std::move(event)); }
  [[nodiscard]] instant next_due() const { return agenda_.empty() ? instant::max() : agenda_.begin()->first; }
  void run_one() { agenda_.extract(agenda_.begin()).mapped()(); }

  instant now = opening_time;

private:
  std::mt19937_64 random_;
  std::multimap<instant, std::function<void()>> agenda_;
};

/// Tasks that run in order, each after a random latency: a thread's, or one direction of a link.
class task_queue final : public worker {
public:
  task_queue(timeline& time, millis latency_max) : time_(time), latency_max_(latency_max) {}

  void post(std::function<void()> task) override {
    const millis slowness = time_.now < slow_until ? 300ms : 0ms;
    tasks_.emplace_back(time_.now + time_.up_to(latency_max_ + slowness), std::move(task));
  }

  [[nodiscard]] instant next_due() const {
    return tasks_.empty() ? instant::max() : std::max(tasks_.front().first, stopped_until);
  }

  void run_one() {
    const std::function<void()> task = std::move(tasks_.front().second);
    tasks_.pop_front();
    task();
  }

  void clear() { tasks_.clear(); }

  instant slow_until;
  instant stopped_until;

private:
  timeline& time_;
  millis latency_max_;
  std::deque<std::pair<instant, std::function<void()>>> tasks_;
};

}  // namespace holdfast::testing
