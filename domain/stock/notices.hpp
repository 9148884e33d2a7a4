#pragma once

#include "holdfast/domain/stock/supply.hpp"

namespace holdfast {

/// Units for the buckets to sell: freed by a commit, or granted and not used. A negative portion is one that
/// the writer has taken itself.
struct credit {
  sku_name sku;
  holdfast::epoch epoch = epoch::none;
  portions parts;
};

/// Says that a SKU's buckets cannot be trusted if they are of this epoch.
struct invalidation {
  sku_name sku;
  holdfast::epoch epoch = epoch::any;
};

}  // namespace holdfast
