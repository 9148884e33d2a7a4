#pragma once

#include <memory>
#include <variant>

#include "simulator/model/booking.hpp"
#include "simulator/model/shelf.hpp"

/// The contract of docs/api.md, written a second time and as plainly as possible. It shares the product's
/// commands and answers, and none of its rules.
namespace holdfast::testing::model {

struct product {
  std::map<warehouse_name, shelf> shelves;
  std::int64_t buckets = 0;

  /// Lowest priority first, then by name.
  [[nodiscard]] std::vector<warehouse_name> preferred_warehouses() const;
};

struct running_sale {
  sale rules;
  sale_number number = 0;
};

using stock_call = std::variant<adjust, count_stock, transfer_stock, move_quota, set_policy>;

/// All that the contract speaks of, at one moment. Copies share their reservations and stock calls.
struct shop {
  /// An empty one if there is no such stock.
  [[nodiscard]] const shelf& shelf_of(const sku_name& sku, const warehouse_name& warehouse) const;

  /// Null if the id is unknown.
  [[nodiscard]] const booking* find(const reservation_id& id) const;

  /// The times at which a quota ends, or a sale opens or closes.
  [[nodiscard]] std::vector<instant> turning_points() const;

  std::map<sku_name, product> products;
  std::map<reservation_id, std::shared_ptr<const booking>> reservations;
  std::map<std::pair<sku_name, change_id>, std::shared_ptr<const stock_call>> stock_calls;
  std::map<sale_name, running_sale> sales;
  sale_number sales_begun = 0;
  /// What each customer has taken under each sale.
  std::map<std::pair<sale_number, customer_id>, units> allowances;
};

}  // namespace holdfast::testing::model
