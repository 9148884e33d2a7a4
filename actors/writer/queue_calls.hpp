#pragma once

#include <set>
#include <span>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

#include "holdfast/actors/writer/stock_memory.hpp"

namespace holdfast {

/// Which waiters and pre-orders the writer asks their coordinators to bring, since units are set aside for
/// them.
///
/// None of it is stored: a new writer opens every SKU that has a queue, and finds the same. Only so many
/// calls are out at a time, so a delivery for a long queue leaves room for buyers in every commit.
class queue_calls {
public:
  /// For a SKU in memory whose queues may be servable, though no entry has changed it.
  void review(const sku_name& sku) { unreviewed_.insert(sku); }
  [[nodiscard]] bool has_reviews() const { return !unreviewed_.empty(); }
  /// The SKUs that the next commit should open.
  [[nodiscard]] std::vector<sku_name> take_reviews();

  /// The next end of a quota whose units a queue may get.
  [[nodiscard]] instant next_quota_end() const {
    return quota_ends_.empty() ? instant::max() : quota_ends_.begin()->first;
  }
  void review_ended_quotas(instant now);

  void on_posted(std::span<const open_sku> skus, std::span<batch_entry* const> entries);

  /// The reservations to call now.
  [[nodiscard]] std::vector<reservation_id> call(const stock_memory& memory);

  [[nodiscard]] bool has_calls_out() const { return !called_.empty(); }
  /// Takes the calls that are out as lost.
  void forget_calls() { called_.clear(); }

private:
  std::set<sku_name> unreviewed_;
  std::set<std::pair<instant, sku_name>> quota_ends_;
  /// Those that may have somebody to call. They take turns.
  std::set<sku_name> due_;
  sku_name last_served_;
  boost::unordered_flat_set<reservation_id> called_;
};

}  // namespace holdfast
