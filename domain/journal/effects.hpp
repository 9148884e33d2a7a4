#pragma once

#include <optional>
#include <vector>

#include "holdfast/domain/queues/queue_place.hpp"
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
  std::optional<units> low_at;
  units queued = 0;
  std::vector<delivery> deliveries;

  [[nodiscard]] bool takes_preorders() const { return queued > 0 || !deliveries.empty(); }
};

struct bucket_pin {
  sku_name sku;
  int buckets = 0;
};

struct wait_total {
  sku_name sku;
  units waiting = 0;
};

struct warehouse_tally {
  warehouse_name warehouse;
  std::int64_t skus_in_stock = 0;
};

template <class Definition>
struct redefinition {
  decltype(Definition::name) name;
  /// Absent if it was deleted.
  std::optional<Definition> rules;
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
  std::vector<wait_total> waits;
  std::vector<warehouse_tally> tallies;
  // Of several under one key, the last counts.
  std::vector<queue_place> places;
  std::vector<redefinition<sale>> sales;
  std::vector<redefinition<warehouse_definition>> warehouses;
  /// One that was deleted has no components.
  std::vector<kit> kits;

  [[nodiscard]] bool is_empty() const {
    return stocks.empty() && pins.empty() && allowances.empty() && waits.empty() && tallies.empty() &&
           places.empty() && sales.empty() && warehouses.empty() && kits.empty();
  }
};

}  // namespace holdfast
