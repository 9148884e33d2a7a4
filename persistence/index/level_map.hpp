#pragma once

#include <map>
#include <vector>

#include "holdfast/persistence/ledger_upkeep.hpp"
#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::index {

using level_map = std::map<stock_key, levels>;

/// From rows of (sku, warehouse, on_hand, cart, ordered, paid).
[[nodiscard]] level_map read_levels(sql::cursor rows);

/// A stock that is missing on one side counts as empty there.
[[nodiscard]] std::vector<difference> compare_levels(const level_map& stored, level_map summed);

}  // namespace holdfast::index
