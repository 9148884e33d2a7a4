#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/actors/context.hpp"
#include "holdfast/actors/stock/allocator.hpp"

namespace holdfast {

using allocator_map = boost::unordered_flat_map<sku_name, std::unique_ptr<allocator>>;

/// Counts a quota manager's unsold units for a reconciler, a few SKUs at a time, each at a barrier.
///
/// An allocator first gathers all of its SKU's units and stops granting. Every coordinator then stops
/// committing, and tells the others so, behind any grant that is still on its way to them. Once it has heard
/// from all, it reads the SKU, adds up the grants that it holds, and replies behind its credits. The first
/// coordinator to read does so while all stand still, so heavy traffic cannot raise a false alarm.
class snapshot {
public:
  snapshot(allocator_host& host, allocator_map& allocators, const gauges& figures)
      : host_(host), allocators_(allocators), figures_(figures) {}

  /// Requests are served in turn.
  void on_request(const take_snapshot& request);

  /// To be called whenever a gather may have ended.
  void go_on();

  void on_counted(grants_counted& counted);

  /// A credit from a coordinator that has replied is of units that were counted already, or of a later
  /// commit.
  void on_credit(node_number coordinator, const credit& freed);

  /// Gives up a page that has taken too long.
  void keep_house();

  [[nodiscard]] bool is_under_way() const { return !requests_.empty(); }

private:
  struct tally {
    holdfast::epoch epoch = epoch::none;
    sku_stock in_ledger;
    /// What to add to the allocator's pile.
    portions at_coordinators;
  };

  struct page {
    std::map<sku_name, tally> skus;
    steady_time began;
    bool is_gathering = false;
    std::set<node_number> coordinators_awaited;
    /// Where the journal ended at the earliest reading so far.
    std::optional<position> head;
  };

  [[nodiscard]] allocator* find(const sku_name& sku);
  void serve_next();
  void hold_next_page();
  [[nodiscard]] std::vector<sku_snapshot> sum_up();
  void end_page(bool has_failed);

  allocator_host& host_;
  allocator_map& allocators_;
  const gauges& figures_;
  /// The first is being served.
  std::deque<take_snapshot> requests_;
  std::vector<sku_name> remaining_;
  std::uint64_t serial_ = 0;
  page page_;
};

}  // namespace holdfast
