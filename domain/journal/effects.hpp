#pragma once

#include <optional>
#include <vector>

#include "holdfast/domain/stock/stock.hpp"

namespace holdfast {

/// All of a stock that its movements do not tell.
struct stock_settings {
  sku_name sku;
  warehouse_name warehouse;
  /// Whether this commit created the stock.
  bool is_new = false;
  units safety_setting = 0;
  std::optional<std::int64_t> priority;
  std::optional<instant> counted_at;
  std::vector<quota> quotas;
};

struct bucket_pin {
  sku_name sku;
  int buckets = 0;
};

struct allowance_use {
  sale_serial sale{};
  customer_id customer;
  units taken = 0;
};

/// What a commit changed besides the levels, each thing as the commit left it. The journal stores these with
/// the movements, so recovery copies values and runs no rules.
struct commit_effects {
  std::vector<stock_settings> stocks;
  std::vector<bucket_pin> pins;
  std::vector<allowance_use> allowances;
  std::vector<sale> sales_set;
  std::vector<sale_name> sales_removed;

  [[nodiscard]] bool is_empty() const {
    return stocks.empty() && pins.empty() && allowances.empty() && sales_set.empty() && sales_removed.empty();
  }
};

}  // namespace holdfast
