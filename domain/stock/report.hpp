#pragma once

#include <map>
#include <optional>
#include <vector>

#include "holdfast/domain/stock/stock.hpp"

namespace holdfast {

/// on_hand + backordered + shortfall = available + safety + unsellable + cart + ordered + paid, and
/// available = shared + the quotas.
struct stock_figures {
  units on_hand = 0;
  units available = 0;
  units safety = 0;
  units cart = 0;
  units ordered = 0;
  units paid = 0;
  units shortfall = 0;
  units shared = 0;
  /// What a request on the channel that was asked about may take.
  units sellable = 0;
  std::map<channel_name, units> quotas;
  units unsellable = 0;
  units incoming = 0;
  units backordered = 0;

  stock_figures& operator+=(const stock_figures& other);
  friend bool operator==(const stock_figures&, const stock_figures&) = default;
};

struct warehouse_figures {
  warehouse_name warehouse;
  stock_figures figures;
};

struct stock_report {
  sku_name sku;
  stock_figures total;
  /// In the order in which they are preferred.
  std::vector<warehouse_figures> warehouses;
  /// In the answer to a count.
  std::optional<count_effect> counted;
  /// The units that the wait-list asks for.
  units waiting = 0;
};

/// What a request on `channel` may take from the shelf.
[[nodiscard]] units sellable_in(const warehouse_stock& local, const std::optional<channel_name>& channel);

/// The totals alone, for a request on no channel. It costs far less than the whole report.
[[nodiscard]] stock_report brief_report_on(const sku_stock& stock);

[[nodiscard]] stock_report report_on(const sku_stock& stock, const warehouse_priorities& priorities,
                                     const std::optional<warehouse_name>& warehouse = {},
                                     const std::optional<channel_name>& channel = {});

}  // namespace holdfast
