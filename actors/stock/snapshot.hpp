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

/// Sets a quota manager's unsold units beside the writer's, for a reconciler, a few SKUs at a time.
///
/// An allocator first gathers all of its SKU's units and stops granting. Every coordinator then commits or
/// gives back the grants that it still has. Last, the writer sends its own figures, behind its credits. No
/// unit is on its way by then, so heavy traffic cannot raise a false alarm, and other SKUs sell meanwhile.
class snapshot {
public:
  snapshot(allocator_host& host, allocator_map& allocators, const gauges& figures)
      : host_(host), allocators_(allocators), figures_(figures) {}

  /// Requests are served in turn.
  void on_request(const take_snapshot& request);

  /// To be called whenever a gather may have ended.
  void go_on();

  void on_recalled(const grants_recalled& reply);
  void on_read(unsold_read& reply);

  /// Gives up a page that has taken too long.
  void keep_house();

  [[nodiscard]] bool is_under_way() const { return !requests_.empty(); }

private:
  struct page {
    std::vector<sku_name> skus;
    steady_time began;
    bool is_gathering = false;
    std::set<node_number> coordinators_awaited;
  };

  [[nodiscard]] allocator* find(const sku_name& sku);
  void serve_next();
  void hold_next_page();
  /// Without items, the page has failed.
  void end_page(std::optional<std::vector<sku_snapshot>> items);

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
