#pragma once

#include <span>
#include <vector>

#include "holdfast/persistence/journal/journal_fold.hpp"
#include "holdfast/persistence/ledger_lookup.hpp"
#include "holdfast/persistence/sql/journal.hpp"

namespace holdfast::sql {

/// Reads stock as of the end of a journal: the checkpoint, plus the pages since. It remembers what those came
/// to, so that each is read once. Use it with one connection, within a snapshot.
class stock_reader {
public:
  [[nodiscard]] stock_reading read(journal& source, std::span<const sku_name> skus);
  [[nodiscard]] sale_book sales(journal& source);

  [[nodiscard]] std::vector<sku_name> skus_after(journal& source, const sku_name& after, std::size_t limit);

  /// The SKUs that have a shortfall, and some that have just ceased to.
  [[nodiscard]] std::vector<sku_name> short_skus_after(journal& source, const sku_name& after,
                                                       std::size_t limit);

private:
  const journal_fold& follow(journal& source);

  journal_fold tail_;
  std::int64_t generation_ = 0;
};

}  // namespace holdfast::sql
