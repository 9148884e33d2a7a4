#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "holdfast/domain/stock/stock.hpp"

namespace holdfast {

/// Every warehouse that has a definition or a stock row.
class warehouse_book {
public:
  using definition_map = std::map<warehouse_name, warehouse_rules>;

  [[nodiscard]] const definition_map& defined() const { return defined_; }
  [[nodiscard]] const warehouse_definition* find(const warehouse_name& name) const;
  [[nodiscard]] warehouse_rules rules_of(const warehouse_name& name) const;

  /// Any name will do until the first warehouse is defined.
  [[nodiscard]] std::optional<problem> check_known(const warehouse_name& name) const;
  [[nodiscard]] std::optional<problem> check_known(std::span<const warehouse_name> names) const;

  /// Gives each of the SKU's stocks its warehouse's rules. Returns whether any had others.
  bool attach(sku_stock& stock) const;
  /// Changes with every definition.
  [[nodiscard]] std::uint64_t version() const { return version_; }

  void set(const warehouse_definition& rules);
  void remove(const warehouse_name& name);

  /// How many SKUs have units there that nobody holds. Keeping this spares a search of all stocks.
  [[nodiscard]] std::int64_t skus_in_stock(const warehouse_name& name) const;
  /// Also makes the name known.
  void set_skus_in_stock(const warehouse_name& name, std::int64_t count) { stocked_[name] = count; }

private:
  definition_map defined_;
  std::map<warehouse_name, std::int64_t> stocked_;
  std::uint64_t version_ = 1;
};

}  // namespace holdfast
