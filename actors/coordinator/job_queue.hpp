#pragma once

#include <deque>

#include "holdfast/actors/coordinator/job_table.hpp"

namespace holdfast {

/// Jobs in order. One that has left the table meanwhile is passed over.
class job_queue {
public:
  void push(const job& last) { ids_.push_back(last.id); }
  void push_front(const job& first) { ids_.push_front(first.id); }

  [[nodiscard]] job* peek(job_table& jobs) {
    for (; !ids_.empty(); ids_.pop_front()) {
      if (job* first = jobs.find(ids_.front())) return first;
    }
    return nullptr;
  }

  job* pop(job_table& jobs) {
    job* first = peek(jobs);
    if (first != nullptr) ids_.pop_front();
    return first;
  }

  /// Keeps a queue that is not being served from growing for ever.
  void prune(job_table& jobs) {
    std::erase_if(ids_, [&](job_id id) { return jobs.find(id) == nullptr; });
  }

private:
  std::deque<job_id> ids_;
};

}  // namespace holdfast
