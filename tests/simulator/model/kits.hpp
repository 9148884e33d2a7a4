#pragma once

#include "simulator/model/shop.hpp"

namespace holdfast::testing::model {

/// The lines of a request, with each kit replaced by its components.
struct stocked_lines {
  line_sums lines;
  kit_map kits;
  /// Whether a kit stood for other components than it is now defined with.
  bool has_outdated_kit = false;
};

/// The components that a reservation has `remembered` go before the definitions.
[[nodiscard]] stocked_lines unpack_kits(const shop& state, const line_sums& asked,
                                        const kit_map& remembered = {});

/// The first SKU, in the order asked, of which some units name no warehouse.
[[nodiscard]] sku_name leading_sku_of(const shop& state, const std::vector<request_line>& asked);

}  // namespace holdfast::testing::model
