#pragma once

#include <vector>

#include "holdfast/domain/problem.hpp"

namespace holdfast {

struct component {
  sku_name sku;
  units quantity = 0;

  friend bool operator==(const component&, const component&) = default;
};

/// A name that stands for units of stocked SKUs.
struct kit {
  sku_name name;
  /// Each SKU once. Without any, the name is no kit.
  std::vector<component> components;

  friend bool operator==(const kit&, const kit&) = default;
};

/// The refusal of a call that needs a stocked SKU.
[[nodiscard]] problem has_no_stock(const sku_name& kit_name, const std::vector<component>& components);

}  // namespace holdfast
