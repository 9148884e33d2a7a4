#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "holdfast/domain/definitions/kit.hpp"
#include "holdfast/domain/definitions/warehouse.hpp"
#include "holdfast/domain/sales/sale.hpp"

namespace holdfast {

using definition = std::variant<warehouse_definition, kit, sale>;

/// In the order of `definition`. The numbers are stored in the ledger.
enum class definition_kind : std::uint8_t { warehouse, kit, sale };

/// What a call that sets or deletes a definition is about.
struct definition_key {
  definition_kind kind = definition_kind::warehouse;
  std::string name;
  /// Empty if the call has none, and then it is never taken for a repeat.
  change_id id;

  friend bool operator==(const definition_key&, const definition_key&) = default;
};

/// A definition being set or deleted, as the journal keeps it.
struct definition_change {
  change_id id;
  /// As it was set, or as it stood when it was deleted.
  definition subject;
  bool is_deletion = false;
  /// The SKUs that a sale has ceased to govern by being set anew.
  std::vector<sku_name> dropped_skus;

  [[nodiscard]] const std::string& name() const {
    return *std::visit([](const auto& each) { return &each.name.text(); }, subject);
  }
  [[nodiscard]] definition_key key() const {
    return {static_cast<definition_kind>(subject.index()), name(), id};
  }

  friend bool operator==(const definition_change&, const definition_change&) = default;
};

}  // namespace holdfast
