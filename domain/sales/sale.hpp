#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "holdfast/domain/names.hpp"
#include "holdfast/domain/problem.hpp"
#include "holdfast/domain/values.hpp"

namespace holdfast {

/// Tells a sale from an earlier one of the same name, whose customers start afresh.
enum class sale_serial : std::int64_t {};

struct sale_window {
  std::optional<instant> opens_at;
  std::optional<instant> closes_at;

  friend bool operator==(const sale_window&, const sale_window&) = default;
};

/// Rules for new reservations of some SKUs: windows, and a cap per customer over all of them.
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
  /// In place of `sku`, which is then empty. In name order.
  std::vector<sku_name> skus;
  /// In place of the two times. In order of opening.
  std::vector<sale_window> windows;

  [[nodiscard]] std::span<const sku_name> all_skus() const {
    return skus.empty() ? std::span{&sku, 1} : skus;
  }
  /// The first moment from `time` on at which it is open.
  [[nodiscard]] std::optional<instant> next_open(instant time) const;
  /// Whether it opens or closes after `from`, and by `until`.
  [[nodiscard]] bool turns_between(instant from, instant until) const;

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
