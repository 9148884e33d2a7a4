#pragma once

#include "holdfast/domain/names.hpp"
#include "holdfast/domain/values.hpp"

namespace holdfast {

/// How much of the journal the tables have. A checkpoint first stores all but the levels, and then adds to
/// those in slices, in SKU order, so that it never keeps a commit waiting for long.
struct checkpoint_mark {
  /// They have all of it up to here.
  position reached = 0;
  /// Past `reached` only while a checkpoint is under way.
  position target = 0;
  /// The last SKU whose levels are as of `target`. No name is empty.
  sku_name last_sku;

  [[nodiscard]] bool is_under_way() const { return target > reached; }

  /// For a movement after `reached`.
  [[nodiscard]] bool has_movement(position at, std::string_view sku) const {
    return at <= target && sku <= last_sku.text();
  }

  friend bool operator==(const checkpoint_mark&, const checkpoint_mark&) = default;
};

}  // namespace holdfast
