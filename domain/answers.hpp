#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "holdfast/domain/problem.hpp"
#include "holdfast/domain/reconciliation.hpp"
#include "holdfast/domain/report.hpp"
#include "holdfast/domain/reservation.hpp"

namespace holdfast {

/// A reservation as it stands.
struct receipt {
  reservation hold;
  /// Whether this very request made it, rather than an earlier try.
  bool created = false;
};

struct stock_page {
  std::vector<stock_report> items;
  /// The `after` of the next page, if there may be one.
  std::optional<sku_name> next;
};

struct movement {
  position entry = 0;
  instant at;
  sku_name sku;
  warehouse_name warehouse;
  account source = account::outside;
  account target = account::outside;
  units quantity = 0;
  /// A movement belongs to a reservation or to a stock call.
  std::optional<reservation_id> reservation;
  std::optional<change_id> change;
  std::optional<std::string> reason;
};

struct movement_page {
  std::vector<movement> items;
  /// The `after` of the next page, if there may be one.
  std::optional<position> next;
};

struct member_status {
  std::string name;
  /// Whether it has lately been heard from in the ledger.
  bool alive = false;
  std::int64_t partitions = 0;
  std::int64_t buckets = 0;
};

struct node_status {
  std::string name;
  /// Whether the node can sell.
  bool ready = false;
  std::int64_t buckets = 0;
  /// The whole cluster, this node included.
  std::vector<member_status> nodes;
};

using answer = std::variant<problem, receipt, stock_report, stock_page, movement_page, sale, reconciliation,
                            node_status>;

}  // namespace holdfast
