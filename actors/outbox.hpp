#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "holdfast/messages/client.hpp"

namespace holdfast {

/// Where a command's answer goes. Without a sink, nobody is waiting for it.
struct caller {
  answer_sink sink;
  std::uint64_t tag = 0;
};

/// Short enough to need no allocation.
[[nodiscard]] inline problem queue_is_full() {
  return {problem_code::busy, "queue is full"};
}

/// Collects answers, so that each sink gets one message for many.
class outbox {
public:
  void add(const caller& to, answer&& reply) {
    if (!to.sink) return;
    // A node has few sinks, and answers come in long stretches for one.
    auto found = std::find_if(batches_.rbegin(), batches_.rend(),
                              [&](const auto& each) { return each.first == to.sink; });
    answer_batch& batch = found != batches_.rend() ? found->second : start(to.sink);
    if (batch.items.size() == few_answers) batch.items.reserve(many_answers);
    batch.items.push_back({to.tag, std::move(reply)});
  }

  void flush() {
    for (auto& [sink, batch] : batches_) caf::anon_send(sink, std::move(batch));
    batches_.clear();
  }

private:
  static constexpr std::size_t sinks_max = 16;

  /// Answers are slow to move, so a batch that is more than a few skips the small sizes.
  static constexpr std::size_t few_answers = 4;
  static constexpr std::size_t many_answers = 512;

  answer_batch& start(const answer_sink& sink) {
    if (batches_.size() == sinks_max) flush();
    return batches_.emplace_back(sink, answer_batch{}).second;
  }

  std::vector<std::pair<answer_sink, answer_batch>> batches_;
};

}  // namespace holdfast
