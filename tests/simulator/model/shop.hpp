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
  /// In order of arrival.
  std::vector<reservation_id> waiters;
};

struct running_sale {
  sale rules;
  sale_number number = 0;
};

using stock_call = std::variant<adjust, count_stock, transfer_stock, move_quota, set_policy, set_delivery>;

/// The kind and the name of a definition, and the id of a call on it.
using definition_call_key = std::tuple<definition_kind, std::string, change_id>;

/// All that the contract speaks of, at one moment. Copies share their reservations and calls.
struct shop {
  /// An empty one if there is no such stock.
  [[nodiscard]] const shelf& shelf_of(const sku_name& sku, const warehouse_name& warehouse) const;

  /// The SKU and the stock are created if they are new.
  shelf& open(const sku_name& sku, const warehouse_name& warehouse);

  /// Null if the id is unknown.
  [[nodiscard]] const booking* find(const reservation_id& id) const;

  /// Whether the reservation's record shows units in a queue that has served them.
  [[nodiscard]] bool is_behind(const booking& hold) const;

  /// 1 is next, and 0 is not waiting.
  [[nodiscard]] std::int64_t place_of(const booking& hold) const;
  [[nodiscard]] units units_awaited(const sku_name& sku) const;

  /// A SKU's policy beats the warehouse's definition.
  [[nodiscard]] std::int64_t priority_of(const sku_name& sku, const warehouse_name& warehouse) const;

  /// Those that have stock of the SKU: lowest priority first, then by name.
  [[nodiscard]] std::vector<warehouse_name> preferred_warehouses(const sku_name& sku) const;

  [[nodiscard]] bool sells(const warehouse_name& warehouse) const;
  [[nodiscard]] bool sells_to(const warehouse_name& warehouse,
                              const std::optional<channel_name>& channel) const;

  /// Call it once `warehouses` has changed.
  void apply_warehouse_rules();

  /// Whether a call that names it answers `unknown_warehouse`.
  [[nodiscard]] bool is_unknown(const warehouse_name& warehouse) const;
  [[nodiscard]] bool has_unknown(const std::vector<warehouse_name>& names) const;
  [[nodiscard]] bool has_unknown(const line_sums& lines) const;

  /// The times at which a quota ends, a sale opens or closes, or a delivery becomes overdue.
  [[nodiscard]] std::vector<instant> turning_points() const;

  std::map<sku_name, product> products;
  std::map<reservation_id, std::shared_ptr<const booking>> reservations;
  std::map<std::pair<sku_name, change_id>, std::shared_ptr<const stock_call>> stock_calls;
  std::map<warehouse_name, warehouse_definition> warehouses;
  std::map<sku_name, kit> kits;
  std::map<sale_name, running_sale> sales;
  std::map<definition_call_key, std::shared_ptr<const definition_change>> definition_calls;
  sale_number sales_begun = 0;
  /// What each customer has taken under each sale.
  std::map<std::pair<sale_number, customer_id>, units> allowances;
};

}  // namespace holdfast::testing::model
