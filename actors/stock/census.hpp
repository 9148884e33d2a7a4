#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include <boost/container_hash/hash.hpp>

#include "holdfast/actors/stock/dealer.hpp"

namespace holdfast {

using dealer_map = std::unordered_map<sku_name, dealer, boost::hash<sku_name>>;

/// Counts a quota manager's unsold units for the reconciler, a few SKUs at a time, each at a barrier.
///
/// A dealer first gathers all of its SKU's units and stops granting. The desk then reads the SKU in a commit,
/// and adds up the grants that it still holds. Its reply comes behind every credit of that commit and ahead
/// of any of the next, so at that moment no unit is on its way anywhere, and heavy traffic cannot raise a
/// false alarm.
class census {
public:
  census(links& peers, dealer_map& dealers) : peers_(peers), dealers_(dealers) {}

  /// Abandons any census that is under way.
  void start(std::uint64_t pass);

  /// To be called whenever a gather may have ended.
  void go_on();

  void on_counted(grants_counted& counted);

private:
  [[nodiscard]] dealer* find(const sku_name& sku);
  void hold_next_page();
  void resume_page();

  links& peers_;
  dealer_map& dealers_;
  std::uint64_t pass_ = 0;
  std::uint64_t serial_ = 0;
  std::vector<sku_name> remaining_;
  std::vector<sku_name> page_;
  bool is_gathering_ = false;
};

}  // namespace holdfast
