#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "holdfast/domain/commands/description.hpp"
#include "holdfast/domain/commands/validator.hpp"
#include "holdfast/domain/limits.hpp"

namespace holdfast {

struct delivery_list;
struct shortfall_page;
struct sku_activity;
struct sku_stock;
struct stock_history;
struct stock_page;
struct stock_report;

/// Leaves all the warehouses that a read names in `several`, in name order.
inline void validate_warehouses(validator& check, std::optional<warehouse_name>& one,
                                std::vector<warehouse_name>& several) {
  if (one) several.push_back(std::exchange(one, std::nullopt).value());
  check.name_set("warehouse", several, warehouses_per_sku_max);
}

struct read_stock {
  sku_name sku;
  /// Narrows the figures to one warehouse.
  std::optional<warehouse_name> warehouse;
  /// Whose `sellable` to give.
  std::optional<channel_name> channel;
  /// Narrows them to several.
  std::vector<warehouse_name> warehouses;

  /// Over HTTP it is a `list_stock` of one SKU.
  static constexpr command_description description{no_route, access_right::read, channel_scope::unrestricted,
                                                   call_kind::read};
  using answer_type = stock_report;
  [[nodiscard]] static no_key key() { return {}; }

  void validate(validator& check) {
    check.name("sku", sku);
    validate_warehouses(check, warehouse, warehouses);
    check.name("channel", channel);
  }
};

/// What may be the matter with one of a SKU's stocks.
enum class stock_concern : std::uint8_t {
  /// It is in a warehouse that sells, and at or below its `low_at`.
  low,
  shortfall,
  /// It expects a delivery.
  incoming,
};

/// In SKU order.
struct list_stock {
  /// With none, every SKU.
  std::vector<sku_name> skus;
  std::optional<warehouse_name> warehouse;
  std::optional<channel_name> channel;
  std::optional<sku_name> after;
  std::size_t limit = page_size_default;
  /// Only SKUs that contain this, in any ASCII case. A page may then be short, and still have a `next`.
  std::optional<sku_name> search;
  std::vector<warehouse_name> warehouses;
  /// Only SKUs with such a stock. This too may leave a page short.
  std::optional<stock_concern> only;

  static constexpr command_description description{
      "GET /v1/stock?sku&search&only&warehouse&channel&after&limit", access_right::read,
      channel_scope::unrestricted, call_kind::read};
  using answer_type = stock_page;
  [[nodiscard]] static no_key key() { return {}; }

  void validate(validator& check) {
    check.count("SKUs", skus.size(), page_size_max);
    for (const sku_name& sku : skus) check.name("sku", sku);
    validate_warehouses(check, warehouse, warehouses);
    check.name("channel", channel);
    check.name("after", after);
    check.name("search", search);
    check.that(!search || skus.empty(), "give either sku or search");
    check.that(!only || skus.empty(), "give either sku or only");
    check.page_size(limit);
    std::ranges::sort(skus);
    skus.erase(std::unique(skus.begin(), skus.end()), skus.end());
  }
};

struct read_history {
  sku_name sku;
  bookmark before;
  std::size_t limit = page_size_default;
  /// Adds the stock calls, of which some move nothing, and the policies.
  bool with_calls = false;

  static constexpr command_description description{"GET /v1/stock/history?sku&before&limit&calls",
                                                   access_right::read, channel_scope::refused,
                                                   call_kind::read};
  using answer_type = stock_history;
  [[nodiscard]] static no_key key() { return {}; }

  void validate(validator& check) {
    check.name("sku", sku);
    check.cursor(before);
    check.page_size(limit);
  }
};

/// In SKU order.
struct list_shortfalls {
  std::optional<sku_name> after;
  std::size_t limit = page_size_default;
  std::optional<sku_name> sku;

  static constexpr command_description description{"GET /v1/stock/shortfalls?sku&after&limit",
                                                   access_right::read, channel_scope::refused,
                                                   call_kind::read};
  using answer_type = shortfall_page;
  [[nodiscard]] static no_key key() { return {}; }

  void validate(validator& check) {
    check.name("after", after);
    check.name("sku", sku);
    check.page_size(limit);
  }
};

struct read_policies {
  sku_name sku;

  static constexpr command_description description{"GET /v1/stock/policies?sku", access_right::read,
                                                   channel_scope::unrestricted, call_kind::read};
  using answer_type = sku_stock;
  [[nodiscard]] static no_key key() { return {}; }
  void validate(validator& check) const { check.name("sku", sku); }
};

struct list_deliveries {
  /// Without one, those of all SKUs, in pages. The other fields are for those.
  std::optional<sku_name> sku;
  std::optional<sku_name> after;
  /// A page ends with the SKU that reaches it.
  std::size_t limit = page_size_default;
  bool only_overdue = false;

  static constexpr command_description description{"GET /v1/stock/deliveries?sku&overdue&after&limit",
                                                   access_right::read, channel_scope::unrestricted,
                                                   call_kind::read};
  using answer_type = delivery_list;
  [[nodiscard]] static no_key key() { return {}; }

  void validate(validator& check) {
    check.name("sku", sku);
    check.name("after", after);
    check.page_size(limit);
    check.that(!sku || (!after && !only_overdue), "overdue and after are for the deliveries of all SKUs");
  }
};

struct read_activity {
  sku_name sku;
  /// Counted together with it, as for a sale. The buckets are still those of `sku`.
  std::vector<sku_name> others;

  static constexpr command_description description{"GET /v1/stock/activity?sku", access_right::read,
                                                   channel_scope::unrestricted, call_kind::read};
  using answer_type = sku_activity;
  [[nodiscard]] static no_key key() { return {}; }

  void validate(validator& check) {
    check.name("sku", sku);
    check.name_set("sku", others, page_size_max - 1);
    std::erase(others, sku);
  }
};

}  // namespace holdfast
