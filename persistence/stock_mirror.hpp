#pragma once

#include "holdfast/domain/stock/reconciliation.hpp"
#include "holdfast/persistence/storage_error.hpp"

namespace holdfast {

/// A copy of the stock's figures outside the ledger, as the reconciler sees it.
class stock_mirror {
public:
  virtual ~stock_mirror() = default;

  /// Compares every SKU with the ledger. It blocks, and throws `storage_error` if either cannot be read.
  [[nodiscard]] virtual reconciliation check(bool should_repair) = 0;
};

}  // namespace holdfast
