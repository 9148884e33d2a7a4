#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "holdfast/base/time.hpp"

namespace holdfast::cli {

/// Buyers of one unit each, who behave as a shop's software should: one that gets no clear answer sends the
/// same order to the next node.
class patient_buyers {
public:
  struct sale_plan {
    /// The nodes' HTTP listeners, as URLs.
    std::vector<std::string> nodes;
    /// Also the start of every order's id.
    std::string sku;
    std::int64_t buyers = 0;
  };

  struct outcome {
    /// The ids of the orders that won.
    std::set<std::string> winners;
    std::int64_t refused = 0;
    std::int64_t retries = 0;
    millis longest_wait{};
  };

  /// They start at once.
  explicit patient_buyers(sale_plan plan);

  [[nodiscard]] std::int64_t answered() const { return answered_; }
  [[nodiscard]] bool has_finished() const { return callers_left_ == 0; }

  /// No further buyer starts.
  void close_listeners() { next_buyer_ = plan_.buyers; }

  /// Waits for the last. Throws if one got an answer that no retry can mend, or none for a minute.
  [[nodiscard]] outcome finish();

private:
  class caller;

  sale_plan plan_;
  std::atomic<std::int64_t> next_buyer_{0};
  std::atomic<std::int64_t> answered_{0};
  std::atomic<int> callers_left_{0};
  std::mutex mutex_;
  outcome outcome_;
  std::exception_ptr failure_;
  std::vector<std::jthread> threads_;
};

}  // namespace holdfast::cli
