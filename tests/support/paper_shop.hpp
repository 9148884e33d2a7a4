#pragma once

#include <map>
#include <vector>

#include "holdfast/domain/journal/keys.hpp"
#include "holdfast/domain/journal/working_set.hpp"
#include "support/vocabulary.hpp"

namespace holdfast::testing {

/// The rules alone, one command at a time, with maps for a ledger and no actors.
class paper_shop {
public:
  answer operator()(command request);

  void add_sale(sale rules);
  [[nodiscard]] stock_figures stock(const sku_name& sku,
                                    const std::optional<channel_name>& channel = {}) const;

  instant now = opening_time;
  warehouse_priorities priorities;
  std::map<sku_name, sku_stock> skus;
  std::map<digest, record> records;
  /// What the journal's rows sum to.
  std::map<std::pair<sku_name, warehouse_name>, levels> moved;
  std::size_t journal_length = 0;

private:
  void commit(batch_entry& work);

  [[nodiscard]] units moved_after(const count_stock& call) const;

  std::map<allowance_key, units> allowances_;
  /// With the time at which each happened.
  std::vector<journal_row> history_;
  definition_books books_;
  std::map<sku_name, sku_queues_ptr> queues_;
  std::int64_t last_epoch_ = 0;
};

}  // namespace holdfast::testing
