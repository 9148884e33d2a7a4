#pragma once

#include <map>
#include <optional>
#include <set>

#include <boost/container/flat_map.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/domain/journal/working_set.hpp"
#include "holdfast/persistence/journal/checkpoint_mark.hpp"
#include "holdfast/persistence/journal/journal_page.hpp"

namespace holdfast {

/// What a stretch of the journal comes to: what to add to the levels, and the last value of all else. A
/// checkpoint stores one, and a reader lays one over the checkpoint.
struct journal_fold {
  struct stock_change {
    levels moved;
    instant moved_at;
    /// Most changes are to the levels alone.
    std::unique_ptr<stock_settings> settings;
    /// Whether it is left with a shortfall, if that has changed.
    std::optional<bool> is_short;
  };

  struct sku_change {
    boost::container::small_flat_map<warehouse_name, stock_change, 1> stocks;
    std::optional<int> pinned_buckets;
    std::optional<units> waiting;
  };

  using named_change = std::pair<const sku_name, sku_change>;

  explicit journal_fold(position start = 0) : journal_fold(checkpoint_mark{start, start}) {}
  /// Of what the tables lack.
  explicit journal_fold(const checkpoint_mark& start) : stored(start), last(start.reached) {}

  /// Throws `storage_error` unless it is the next page.
  void add(const journal_page& page);

  [[nodiscard]] levels moved_in(const sku_name& sku, const warehouse_name& warehouse) const;

  /// Returns false if `stock` lacks a warehouse that this stretch takes for granted.
  [[nodiscard]] bool apply_to(sku_stock& stock) const;
  /// Doing so again, or after more pages, does no harm.
  void apply_to(definition_books& books) const;

  /// About what storing all but its levels costs, in new rows.
  [[nodiscard]] std::size_t row_count() const;

  checkpoint_mark stored;
  position last;
  boost::unordered_flat_map<sku_name, sku_change> skus;
  /// Those that got a new warehouse, which may be their first.
  std::set<sku_name> grown_skus;
  /// Those in which a shortfall began, changed or ended.
  std::set<sku_name> short_skus;
  boost::unordered_flat_map<allowance_key, units> allowances;
  std::map<sku_name, std::map<queue_ticket, queue_place>> places;
  std::map<warehouse_name, std::int64_t> tallies;
  /// Of the quotas that it has set, whether or not they still stand.
  std::set<std::pair<instant, sku_name>> quota_ends;

  // Absent, or empty, for one that was deleted.
  std::map<warehouse_name, std::optional<warehouse_definition>> warehouses;
  std::map<sku_name, std::vector<component>> kits;
  std::map<sale_name, std::optional<sale>> sales;
  sale_serial last_sale{};

private:
  void add(commit_effects effects);

  std::size_t listed_rows_ = 0;
  std::size_t settings_rows_ = 0;
};

}  // namespace holdfast
