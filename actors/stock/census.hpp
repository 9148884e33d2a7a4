#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/actors/context.hpp"
#include "holdfast/actors/stock/dealer.hpp"

namespace holdfast {

using dealer_map = boost::unordered_flat_map<sku_name, std::unique_ptr<dealer>>;

/// Counts a quota manager's unsold units for a reconciler, a few SKUs at a time, each at a barrier.
///
/// A dealer first gathers all of its SKU's units and stops granting. Every desk then stops committing, and
/// tells the others so, behind any grant that is still on its way to them. Once it has heard from all, it
/// reads the SKU, adds up the grants that it holds, and replies behind its credits. The first desk to read
/// does so while all stand still, so heavy traffic cannot raise a false alarm.
class census {
public:
  census(dealer_host& host, dealer_map& dealers, const gauges& figures)
      : host_(host), dealers_(dealers), figures_(figures) {}

  /// Requests are served in turn.
  void on_request(const take_census& request);

  /// To be called whenever a gather may have ended.
  void go_on();

  void on_counted(grants_counted& counted);

  /// A credit from a desk that has replied is of units that were counted already, or of a later commit.
  void on_credit(node_number desk, const credit& freed);

  /// Gives up a page that has taken too long.
  void keep_house();

  [[nodiscard]] bool is_under_way() const { return !requests_.empty(); }

private:
  struct tally {
    holdfast::epoch epoch = epoch::none;
    sku_stock in_ledger;
    /// What to add to the dealer's pile.
    portions at_desks;
  };

  struct page {
    std::map<sku_name, tally> skus;
    steady_time began;
    bool is_gathering = false;
    std::set<node_number> desks_awaited;
    /// Where the journal ended at the earliest reading so far.
    std::optional<position> head;
  };

  [[nodiscard]] dealer* find(const sku_name& sku);
  void serve_next();
  void hold_next_page();
  [[nodiscard]] std::vector<sku_census> sum_up();
  void end_page(bool has_failed);

  dealer_host& host_;
  dealer_map& dealers_;
  const gauges& figures_;
  /// The first is being served.
  std::deque<take_census> requests_;
  std::vector<sku_name> remaining_;
  std::uint64_t serial_ = 0;
  page page_;
};

}  // namespace holdfast
