#pragma once

#include "simulator/model/sources.hpp"

namespace holdfast::testing::model {

/// What a product page may show of a SKU or a kit.
struct offering {
  bounds sellable;
  std::optional<instant> opens_at;

  [[nodiscard]] bool is_shown_by(const availability& shown) const {
    return sellable.contains(shown.sellable) && opens_at == shown.opens_at;
  }
};

/// Nothing of a name that is unknown.
[[nodiscard]] offering offering_of(const shop& state, const sku_name& name,
                                   const std::optional<channel_name>& channel, const source_options& options,
                                   instant now, waiters turn);

}  // namespace holdfast::testing::model
