#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <boost/container/flat_set.hpp>

#include "holdfast/actors/stock/bucket_set.hpp"

namespace holdfast {

/// The quota manager's work on one SKU.
///
///     loading --> dealt --> gathering --> dealt          refill, large order, split, merge
///                           gathering --> held --> dealt   snapshot
///
/// Any invalidation leads back to loading, which raises the epoch: there is no other way to recover, and none
/// is needed.
///
/// A message to a bucket costs more than a commit's share of an order, and pays only if it carries many. So
/// the seldom sold SKUs of a wide catalogue have no bucket, and the allocator serves them from its pile.
class allocator {
public:
  allocator(allocator_host& host, sku_name sku, bool starts_with_bucket);

  void on_loaded(const sku_stock& stock);
  void on_take(take_units& batch, steady_time now);
  void on_call_for_units(call_for_units& call);
  void on_gathered(const gathered& reply);
  void on_credit(const credit& freed);
  void on_invalidation(epoch ended);
  void on_bucket_opened(any_address bucket);
  void on_bucket_lost(any_address bucket);
  void on_demand(std::int64_t requests_per_second);

  /// Gives up on what has taken too long, and merges buckets that have cooled.
  void keep_house();

  /// Refuses all that waits, since the ledger has no such SKU.
  void refuse_waiting();

  /// Lets go of the buckets. Unless it is loading, the allocator must not be used afterwards.
  void retire();

  /// Whether a coordinator or a bucket on `node` may have some of the units.
  [[nodiscard]] bool has_dealt_with(node_number node) const {
    return coordinators_.contains(node) || buckets_.has_any_on(node);
  }

  /// Gathers all units, and keeps them until `resume`.
  void hold();
  void resume();

  /// Whether `keep_house` has nothing to do.
  [[nodiscard]] bool is_at_rest() const { return is_at_rest_; }
  [[nodiscard]] bool is_loading() const { return phase_ == phase::loading; }
  [[nodiscard]] bool is_dealt() const { return phase_ == phase::dealt; }
  [[nodiscard]] bool is_gathering() const { return phase_ == phase::gathering; }
  [[nodiscard]] bool is_held() const { return phase_ == phase::held; }
  [[nodiscard]] holdfast::epoch epoch() const { return epoch_; }
  [[nodiscard]] const std::vector<any_address>& buckets() const { return buckets_.in_use(); }
  [[nodiscard]] const pool_units& pile() const { return pile_; }
  [[nodiscard]] steady_time last_used() const { return last_used_; }

private:
  enum class phase : std::uint8_t { loading, dealt, gathering, held };

  struct waiting_take {
    take_units batch;
    /// Whether only the whole stock can decide it.
    bool needs_all = false;
    steady_time since;
  };

  void enter(phase next);
  void reload();
  void start_gather();
  void end_gather();
  void count_demand(std::size_t requests);
  void deal_pile();
  void deal_shares();
  void serve_from_pile(const take_units& batch);
  void forward(take_units batch);
  bool arrange_buckets();
  void gather_if_misplaced();
  void tell_coordinator(node_number coordinator);
  void tell_coordinators();
  [[nodiscard]] std::size_t buckets_wanted() const;

  phase phase_ = phase::loading;
  /// Dealt, but to no bucket.
  bool is_at_rest_ = false;
  steady_time last_used_;
  steady_time phase_began_;
  allocator_host& host_;
  sku_name sku_;

  holdfast::epoch epoch_ = epoch::none;
  pool_layout layout_;
  /// The units that are in no bucket.
  pool_units pile_;

  bucket_set buckets_;
  std::size_t turn_ = 0;
  std::uint64_t round_ = 0;
  std::size_t replies_awaited_ = 0;
  bool is_hold_wanted_ = false;

  std::size_t pinned_buckets_ = 0;
  std::size_t buckets_for_demand_;
  /// Counted only while there is no bucket, from `hot_at_` on.
  std::size_t recent_requests_ = 0;
  /// What the demand has needed at most since it last needed `buckets_for_demand_`.
  std::size_t buckets_when_cool_ = 1;
  steady_time hot_at_;

  boost::container::small_flat_set<node_number, 2> coordinators_;
  std::vector<waiting_take> waiting_;
};

}  // namespace holdfast
