#pragma once

#include <array>
#include <chrono>
#include <map>
#include <memory>
#include <tuple>

#include "holdfast/domain/commands/answers.hpp"

namespace prometheus {
class Counter;
class Histogram;
class Registry;
}  // namespace prometheus

namespace holdfast {

/// Counts and times one listener's requests, on the listeners' thread.
class listener_meters {
public:
  listener_meters(std::shared_ptr<prometheus::Registry> registry, std::string listener);

  /// Answers come in long stretches that are alike. Each stretch is recorded at its end, or by `flush`.
  void note_answer(call_kind kind, const answer& reply, std::chrono::nanoseconds took);
  void flush();

  /// For a request that never reached the node.
  void note_refusal(problem_code code) { count(call_kind::unread, code); }

  /// Of all listeners that share the registry, in Prometheus's text format.
  [[nodiscard]] std::string to_text() const;

private:
  static constexpr auto kinds = static_cast<std::size_t>(call_kind::unread) + 1;

  using answer_sort = std::tuple<call_kind, std::optional<problem_code>, std::chrono::nanoseconds>;

  void count(call_kind kind, std::optional<problem_code> refused, double requests = 1);

  std::shared_ptr<prometheus::Registry> registry_;
  std::string listener_;
  /// Looking a series up by its labels would cost more than the request.
  std::map<std::pair<call_kind, std::optional<problem_code>>, prometheus::Counter*> requests_;
  std::array<prometheus::Histogram*, kinds> latencies_{};
  answer_sort alike_;
  double alike_count_ = 0;
};

}  // namespace holdfast
