#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "holdfast/messages/links.hpp"

namespace holdfast {

/// Where answers go: to a sink in this process, or to the router of another node. With neither, nobody is
/// waiting for them.
struct return_address {
  answer_sink sink;
  node_number node = node_number::none;

  bool operator==(const return_address& other) const { return sink == other.sink && node == other.node; }
};

struct caller {
  return_address at;
  std::uint64_t tag = 0;
};

/// Short enough to need no allocation.
[[nodiscard]] inline problem queue_is_full() {
  return {problem_code::busy, "queue is full"};
}

/// Collects answers, so that each address gets one message for many.
class outbox {
public:
  explicit outbox(links& peers) : peers_(peers) {}

  void add(const caller& to, answer&& reply) {
    if (!to.at.sink && to.at.node == node_number::none) return;
    // A node has few addresses, and answers come in long stretches for one.
    auto found = std::find_if(batches_.rbegin(), batches_.rend(),
                              [&](const auto& each) { return each.first == to.at; });
    const bool has_room = found != batches_.rend() && found->second.items.size() < many_answers;
    answer_batch& batch = has_room ? found->second : start(to.at);
    if (batch.items.size() == few_answers) batch.items.reserve(many_answers);
    batch.items.push_back({to.tag, std::move(reply)});
  }

  void flush() {
    for (auto& [to, batch] : batches_) {
      if (to.sink) {
        caf::anon_send(to.sink, std::move(batch));
      } else {
        peers_.send(router_on(to.node), relayed{std::move(batch.items)});
      }
    }
    batches_.clear();
  }

private:
  static constexpr std::size_t addresses_max = 16;

  /// Answers are slow to move, so a batch that is more than a few skips the small sizes, and never outgrows
  /// the large one.
  static constexpr std::size_t few_answers = 4;
  static constexpr std::size_t many_answers = 512;

  answer_batch& start(const return_address& to) {
    if (batches_.size() == addresses_max) flush();
    return batches_.emplace_back(to, answer_batch{}).second;
  }

  links& peers_;
  std::vector<std::pair<return_address, answer_batch>> batches_;
};

}  // namespace holdfast
