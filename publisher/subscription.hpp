#pragma once

#include <stop_token>

#include "holdfast/publisher/ledger_access.hpp"
#include "holdfast/publisher/subscriber.hpp"

namespace prometheus {
class Gauge;
class Registry;
}  // namespace prometheus

namespace holdfast {

struct subscriber_spec {
  std::string name;
  std::string kind;
  /// How many of the entries from before its first day it gets.
  position history = 0;
  /// Makes the subscriber, which goes on after `reached`.
  std::function<std::unique_ptr<subscriber>(sql::connection& db, position reached)> open;
};

/// Drives a subscriber's subscriber while this node is the one to, and keeps its place in the ledger.
class subscription {
public:
  /// `ledger` and `metrics` must outlive this.
  subscription(subscriber_spec who, const ledger_access& ledger, prometheus::Registry& metrics);

  /// Needs a thread of its own.
  void run(const std::stop_token& stop);

private:
  [[nodiscard]] bool work();
  void check_custody();
  void note_failure(std::optional<std::string> cause);
  void keep_place();

  subscriber_spec who_;
  const ledger_access& ledger_;
  prometheus::Gauge& lag_;
  prometheus::Gauge& is_failing_;

  std::unique_ptr<sql::connection> db_;
  std::int64_t generation_ = 0;
  std::unique_ptr<subscriber> subscriber_;
  pacer custody_checks_{millis{250}};
  /// Each costs a sync. After a crash, what was delivered since the last is delivered again.
  pacer saves_{millis{1'000}};

  std::optional<std::string> failure_;
  std::optional<std::pair<position, std::optional<std::string>>> kept_;
};

}  // namespace holdfast
