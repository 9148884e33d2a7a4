#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "holdfast/domain/commands/description.hpp"
#include "holdfast/domain/commands/validator.hpp"
#include "holdfast/domain/limits.hpp"

namespace holdfast {

struct availability {
  sku_name sku;
  /// The most that one new request could have now, caps per customer aside.
  units sellable = 0;
  /// The next opening, while a sale keeps the SKU closed.
  std::optional<instant> opens_at;

  friend bool operator==(const availability&, const availability&) = default;
};

struct availability_list {
  std::vector<availability> items;
};

/// How far a caller has followed availability. The default starts by listing everything.
struct availability_cursor {
  struct moment {
    bookmark mark;
    instant time;
  };

  /// All that changed up to here has been told. Absent while everything is being listed.
  std::optional<moment> from;
  /// The end of the stretch that is being told, while that takes several pages.
  std::optional<moment> until;
  /// The last name of the stretch that has been told.
  sku_name after;
};

struct availability_page {
  std::vector<availability> items;
  availability_cursor next;
};

/// In the order asked, without unknown SKUs.
struct read_availability {
  std::vector<sku_name> skus;
  std::optional<channel_name> channel;
  /// With none, any.
  std::vector<warehouse_name> warehouses;
  bool preorder = false;

  static constexpr command_description description{"GET /v1/availability?sku&channel&warehouse&preorder",
                                                   access_right::read, channel_scope::unrestricted,
                                                   call_kind::read};
  using answer_type = availability_list;
  [[nodiscard]] static no_key key() { return {}; }
  void validate(validator& check) {
    check.that(!skus.empty(), "give at least one sku");
    check.count("SKUs", skus.size(), page_size_max);
    for (const sku_name& sku : skus) check.name("sku", sku);
    check.name("channel", channel);
    check.name_set("warehouse", warehouses, warehouses_per_sku_max);
  }
};

/// Each SKU or kit whose availability may have changed, as it is now.
struct list_availability_changes {
  std::optional<channel_name> channel;
  std::vector<warehouse_name> warehouses;
  availability_cursor after;
  std::size_t limit = page_size_default;
  /// How long to wait for a change, if there is none.
  millis wait{};

  static constexpr command_description description{
      "GET /v1/availability/changes?channel&warehouse&after&limit&wait_ms", access_right::read,
      channel_scope::unrestricted, call_kind::events};
  using answer_type = availability_page;
  [[nodiscard]] static no_key key() { return {}; }
  void validate(validator& check) {
    check.name("channel", channel);
    check.name_set("warehouse", warehouses, warehouses_per_sku_max);
    if (after.from) check.cursor(after.from->mark);
    if (after.until) check.cursor(after.until->mark);
    if (!after.after.text().empty()) check.name("the cursor", after.after);
    check.page_size(limit);
    wait = std::clamp(wait, millis{}, event_wait_max);
  }
};

}  // namespace holdfast
