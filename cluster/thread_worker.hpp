#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "holdfast/actors/worker.hpp"

namespace holdfast {

/// A worker with a thread of its own. Detached actors would do the same, but can hang CAF's shutdown.
class thread_worker final : public worker {
public:
  /// `name` shows in `top` and in profiles. It has at most 15 characters.
  explicit thread_worker(const char* name);
  ~thread_worker() override { stop(); }

  void post(std::function<void()> task) override;

  /// Waits for the task that is running, and drops the others and any that come later.
  void stop();

private:
  void run();

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::deque<std::function<void()>> tasks_;
  bool is_stopping_ = false;
  std::thread thread_;
};

}  // namespace holdfast
