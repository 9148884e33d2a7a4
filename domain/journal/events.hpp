#pragma once

#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "holdfast/domain/commands/commands.hpp"
#include "holdfast/domain/journal/cause.hpp"

namespace holdfast {

/// A line that a SKU's figures have crossed. The figures are the SKU's, or with a warehouse, that one's.
struct stock_signal {
  sku_name sku;
  std::optional<warehouse_name> warehouse;
  units available = 0;
  units shortfall = 0;
};

/// One change in the journal, as others hear of it.
struct event {
  /// Also its id, which no other event has, even after a restore.
  bookmark mark;
  instant at;
  cause why = cause::reserve;
  std::optional<key_name> key;
  /// A reservation is as the change left it.
  std::variant<reservation, adjust, count_stock, transfer_stock, move_quota, set_policy, stock_signal,
               set_delivery, definition_change>
      subject;
  /// With a count: what it added to `on_hand`.
  units delta = 0;
};

struct event_page {
  std::vector<event> items;
  bookmark next;
};

/// Such as "holdfast.reservation.paid". A type is named after a state only if the reservation entered it.
[[nodiscard]] std::string_view type_of(const event& change);

/// The reservation's id, the SKU, or the definition's name.
[[nodiscard]] const std::string& subject_of(const event& change);

/// Whether `pattern` is the type, or the start of it followed by a star.
[[nodiscard]] bool is_type_match(std::string_view pattern, std::string_view type);

[[nodiscard]] const std::vector<std::string_view>& event_types();

}  // namespace holdfast
