#pragma once

#include <deque>

#include "holdfast/actors/coordinator/job_table.hpp"

namespace holdfast {

/// Jobs in order. One that has left the table meanwhile is passed over.
class job_queue {
public:
  void push(const job& last) { ids_.push_back(last.id); }
  void push_front(const job& first) { ids_.push_front(first.id); }

  job* pop(job_table& jobs) {
    job* first = nullptr;
    for (; first == nullptr && !ids_.empty(); ids_.pop_front()) first = jobs.find(ids_.front());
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
