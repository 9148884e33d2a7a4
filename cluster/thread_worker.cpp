#include "holdfast/cluster/thread_worker.hpp"

#include <utility>

#include <pthread.h>

namespace holdfast {

thread_worker::thread_worker(const char* name) : thread_([this] { run(); }) {
  pthread_setname_np(thread_.native_handle(), name);
}

void thread_worker::post(std::function<void()> task) {
  {
    const std::scoped_lock lock{mutex_};
    if (is_stopping_) return;
    tasks_.push_back(std::move(task));
  }
  has_work_.notify_one();
}

void thread_worker::stop() {
  std::unique_lock lock{mutex_};
  is_stopping_ = true;
  const auto dropped = std::exchange(tasks_, {});
  lock.unlock();
  has_work_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void thread_worker::run() {
  for (;;) {
    std::unique_lock lock{mutex_};
    has_work_.wait(lock, [this] { return is_stopping_ || !tasks_.empty(); });
    if (is_stopping_) return;
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
  }
}

}  // namespace holdfast
