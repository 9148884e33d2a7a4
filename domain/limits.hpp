#pragma once

#include <chrono>
#include <cstddef>
#include <limits>

#include "holdfast/domain/values.hpp"

namespace holdfast {

inline constexpr std::size_t name_bytes_max = 128;
inline constexpr std::size_t reason_bytes_max = 1'024;
inline constexpr std::size_t request_bytes_max = std::size_t{2} << 20;
inline constexpr std::size_t lines_per_request_max = 5'000;
inline constexpr std::size_t steps_per_reservation_max = 1'000;

inline constexpr units quantity_max = 1'000'000'000'000;
inline constexpr units on_hand_max = 1'000'000'000'000'000;
inline constexpr millis ttl_max = std::chrono::days{31};

/// A caller's clock may be this far ahead. Much more is a wrong time zone, and would spoil later counts.
inline constexpr millis clock_lead_max = std::chrono::minutes{5};

inline constexpr std::size_t warehouses_per_sku_max = 5'000;
inline constexpr std::size_t quotas_per_stock_max = 256;
inline constexpr std::size_t sales_per_sku_max = 256;
inline constexpr int buckets_per_sku_max = 64;
inline constexpr std::size_t deliveries_per_stock_max = 256;
/// Waiters and pre-orders together.
inline constexpr std::size_t queued_per_sku_max = 5'000'000;
/// A request's SKUs times its `warehouses`, since each SKU is looked for in each.
inline constexpr std::size_t sourcing_pairs_max = 250'000;
/// The largest whole number that every JSON library keeps exact.
inline constexpr std::int64_t revision_max = std::int64_t{1} << 53;

inline constexpr std::size_t warehouse_definitions_max = 10'000;
inline constexpr std::size_t channels_per_warehouse_max = 256;
inline constexpr std::int64_t kits_max = 1'000'000;
inline constexpr std::size_t components_per_kit_max = 100;
inline constexpr std::size_t skus_per_sale_max = 1'000;
inline constexpr std::size_t windows_per_sale_max = 256;

/// How many token buckets the rate limits keep.
inline constexpr std::size_t limited_customers_max = 500'000;
inline constexpr std::size_t limited_channels_max = 10'000;

inline constexpr std::size_t page_size_default = 100;
inline constexpr std::size_t page_size_max = 1'000;
inline constexpr millis event_wait_max = std::chrono::minutes{1};

static_assert(on_hand_max <= std::numeric_limits<units>::max() / units{warehouses_per_sku_max},
              "a SKU's figures must sum over its warehouses");
static_assert(quantity_max <= std::numeric_limits<units>::max() / units{lines_per_request_max},
              "a request's lines must sum");

}  // namespace holdfast
