#pragma once

#include <memory>
#include <string>

#include "holdfast/domain/stock/reconciliation.hpp"

namespace prometheus {
class Registry;
}

namespace holdfast {

/// What a node measures of itself. Safe to use from any thread.
class meters {
public:
  /// What is so at the moment of a scrape.
  struct readings {
    bool is_ready = false;
    std::int64_t queued = 0;
    std::int64_t buckets = 0;
    std::int64_t partitions = 0;
    std::int64_t live_nodes = 0;
    position unindexed = 0;
    millis expiry_lag{};
    std::int64_t waiters = 0;
    std::int64_t preorders = 0;
  };

  meters();
  meters(const meters&) = delete;
  meters& operator=(const meters&) = delete;
  ~meters();

  void note_commit(std::size_t commands, std::chrono::nanoseconds took);
  void note_failed_commit();
  void note_takeover();
  void note_pass(const reconciliation& pass);

  /// For the parts of a node that measure themselves.
  [[nodiscard]] prometheus::Registry& registry();

  [[nodiscard]] std::string to_text(const readings& now);

private:
  struct instruments;
  std::unique_ptr<instruments> instruments_;
};

}  // namespace holdfast
