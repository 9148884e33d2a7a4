#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "holdfast/domain/commands/description.hpp"
#include "holdfast/domain/commands/validator.hpp"
#include "holdfast/domain/limits.hpp"
#include "holdfast/domain/stock/stock.hpp"

namespace holdfast {

struct count_results;
struct stock_report;

/// Receives units or writes them off.
struct adjust {
  change_id id;
  sku_name sku;
  units delta = 0;
  warehouse_name warehouse = default_warehouse;
  std::optional<std::string> reason;
  /// When it physically happened.
  std::optional<instant> at;
  /// The delivery that these goods are of.
  std::optional<delivery_name> delivery;

  static constexpr command_description description{"POST /v1/stock/adjustments", access_right::keep_stock,
                                                   channel_scope::unrestricted, call_kind::stock};
  using answer_type = stock_report;
  [[nodiscard]] auto key() const { return std::tie(sku, id); }

  void validate(validator& check) const {
    check.name("id", id);
    check.name("sku", sku);
    check.name("warehouse", warehouse);
    check.range("delta", delta, -quantity_max, quantity_max);
    check.that(delta != 0, "delta must not be 0");
    check.text("reason", reason, reason_bytes_max);
    check.name("delivery", delivery);
    check.that(!delivery || delta > 0, "delivery needs a positive delta");
  }

  friend bool operator==(const adjust&, const adjust&) = default;
};

/// Says what was on the shelf, held units included.
struct count_stock {
  change_id id;
  sku_name sku;
  units on_hand = 0;
  warehouse_name warehouse = default_warehouse;
  std::optional<instant> as_of;

  static constexpr command_description description{"POST /v1/stock/counts", access_right::keep_stock,
                                                   channel_scope::unrestricted, call_kind::stock};
  using answer_type = stock_report;
  [[nodiscard]] auto key() const { return std::tie(sku, id); }

  void validate(validator& check) const {
    check.name("id", id);
    check.name("sku", sku);
    check.name("warehouse", warehouse);
    check.range("on_hand", on_hand, 0, quantity_max);
  }

  friend bool operator==(const count_stock&, const count_stock&) = default;
};

/// Many counts, each of which is checked, and applied or refused, by itself.
struct count_batch {
  std::vector<count_stock> counts;
  bool is_dry_run = false;

  static constexpr command_description description{"POST /v1/stock/count-batches", access_right::keep_stock,
                                                   channel_scope::unrestricted, call_kind::stock};
  using answer_type = count_results;
  [[nodiscard]] static no_key key() { return {}; }
  void validate(validator& check) const { check.count("counts", counts.size(), lines_per_request_max); }
};

/// Moves shared or unsellable units between warehouses.
struct transfer_stock {
  change_id id;
  sku_name sku;
  units quantity = 0;
  warehouse_name from;
  warehouse_name to;
  std::optional<instant> at;

  static constexpr command_description description{"POST /v1/stock/transfers", access_right::keep_stock,
                                                   channel_scope::unrestricted, call_kind::stock};
  using answer_type = stock_report;
  [[nodiscard]] auto key() const { return std::tie(sku, id); }

  void validate(validator& check) const {
    check.name("id", id);
    check.name("sku", sku);
    check.name("from", from);
    check.name("to", to);
    check.range("quantity", quantity, 1, quantity_max);
    check.that(from != to, "from and to must differ");
  }

  friend bool operator==(const transfer_stock&, const transfer_stock&) = default;
};

/// Moves unsold units between quotas. An absent one stands for the shared units.
struct move_quota {
  change_id id;
  sku_name sku;
  units quantity = 0;
  std::optional<channel_name> from;
  std::optional<channel_name> to;
  warehouse_name warehouse = default_warehouse;

  static constexpr command_description description{"POST /v1/stock/quota-moves", access_right::administer,
                                                   channel_scope::unrestricted, call_kind::stock};
  using answer_type = stock_report;
  [[nodiscard]] auto key() const { return std::tie(sku, id); }

  void validate(validator& check) const {
    check.name("id", id);
    check.name("sku", sku);
    check.name("warehouse", warehouse);
    check.name("from", from);
    check.name("to", to);
    check.range("quantity", quantity, 1, quantity_max);
    check.that(from != to, "from and to must differ");
  }

  friend bool operator==(const move_quota&, const move_quota&) = default;
};

/// Also puts them in channel order.
void validate_quotas(validator& check, std::vector<quota>& quotas);

/// Sets the fields that are given.
struct set_policy {
  change_id id;
  sku_name sku;
  warehouse_name warehouse = default_warehouse;
  std::optional<units> safety;
  std::optional<std::int64_t> priority;
  /// Replaces all of the stock's quotas.
  std::optional<std::vector<quota>> quotas;
  /// Pins the SKU's number of buckets; 0 makes it automatic.
  std::optional<std::int64_t> buckets;
  /// At -1, the stock is never low.
  std::optional<units> low_at;

  static constexpr command_description description{"POST /v1/stock/policies", access_right::administer,
                                                   channel_scope::unrestricted, call_kind::stock};
  using answer_type = stock_report;
  [[nodiscard]] auto key() const { return std::tie(sku, id); }

  void validate(validator& check) {
    check.name("id", id);
    check.name("sku", sku);
    check.name("warehouse", warehouse);
    check.range("safety", safety, 0, quantity_max);
    check.range("priority", priority, -quantity_max, quantity_max);
    check.range("buckets", buckets, 0, buckets_per_sku_max);
    check.range("low_at", low_at, -1, quantity_max);
    if (quotas) validate_quotas(check, *quotas);
  }

  friend bool operator==(const set_policy&, const set_policy&) = default;
};

/// Says how many units are still to come under one name. 0 removes it.
struct set_delivery {
  change_id id;
  sku_name sku;
  delivery_name delivery;
  units quantity = 0;
  warehouse_name warehouse = default_warehouse;
  std::optional<instant> expected_at;

  static constexpr command_description description{"POST /v1/stock/deliveries", access_right::keep_stock,
                                                   channel_scope::unrestricted, call_kind::stock};
  using answer_type = stock_report;
  [[nodiscard]] auto key() const { return std::tie(sku, id); }
  void validate(validator& check) const {
    check.name("id", id);
    check.name("sku", sku);
    check.name("warehouse", warehouse);
    check.name("delivery", delivery);
    check.range("quantity", quantity, 0, quantity_max);
  }

  friend bool operator==(const set_delivery&, const set_delivery&) = default;
};

}  // namespace holdfast
