#pragma once

#include <cstdint>
#include <optional>

#include "holdfast/domain/names.hpp"
#include "holdfast/domain/problem.hpp"
#include "holdfast/domain/values.hpp"

namespace holdfast {

/// Tells a sale from an earlier one of the same name, whose customers start afresh.
enum class sale_serial : std::int64_t {};

/// Rules for new reservations of one SKU: a window, and a cap per customer.
struct sale {
  sale_name name;
  sku_name sku;
  /// Without one, the sale governs every channel.
  std::optional<channel_name> channel;
  std::optional<instant> opens_at;
  std::optional<instant> closes_at;
  std::optional<units> per_customer;
  /// Given by the ledger.
  sale_serial serial{};

  [[nodiscard]] bool governs(const std::optional<channel_name>& asking) const {
    return !channel || channel == asking;
  }

  friend bool operator==(const sale&, const sale&) = default;
};

/// Whether the sale admits a new reservation at all.
[[nodiscard]] std::optional<problem> check_entry(const sale& rules,
                                                 const std::optional<customer_id>& customer, instant now);

/// Whether a customer who has `taken` units under the sale may have `wanted` more.
[[nodiscard]] std::optional<problem> check_cap(const sale& rules, units taken, units wanted);

}  // namespace holdfast
