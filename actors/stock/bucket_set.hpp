#pragma once

#include <vector>

#include "holdfast/actors/stock/allocator_host.hpp"

namespace holdfast {

/// The buckets of one SKU, laid on the nodes in turn. One on another node has to be opened before it is dealt
/// to, and the SKU sells from the rest meanwhile.
class bucket_set {
public:
  /// The buckets that have been dealt to, or are about to be. `arrange` can always start the first.
  [[nodiscard]] const std::vector<any_address>& in_use() const { return in_use_; }

  /// Those on the coordinator's own node, or else those on the manager's. Ids fall evenly on the nodes, so
  /// the buckets empty evenly. And no grant crosses a third link, on which a `recall_grants` could overtake
  /// it.
  [[nodiscard]] std::vector<any_address> for_coordinator(node_number coordinator, node_number manager) const;

  /// Comes as close to `count` buckets as it can now, and asks for the rest. No bucket may hold units.
  /// Returns whether those in use have changed.
  bool arrange(allocator_host& host, const sku_name& sku, std::size_t count);

  /// Whether to arrange them again would get any further.
  [[nodiscard]] bool should_arrange(const allocator_host& host, std::size_t count) const;

  void on_opened(any_address bucket);

  /// Returns whether the bucket was in use.
  bool on_lost(any_address bucket);

  [[nodiscard]] bool has_any_on(node_number node) const;
  void retire_all(allocator_host& host);

private:
  [[nodiscard]] bool is_awaiting(steady_time now) const;

  std::vector<any_address> in_use_;
  std::vector<any_address> spare_;
  std::size_t awaited_ = 0;
  steady_time asked_at_;
};

}  // namespace holdfast
