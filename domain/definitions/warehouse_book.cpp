#include "holdfast/domain/definitions/warehouse_book.hpp"

namespace holdfast {

const warehouse_definition* warehouse_book::find(const warehouse_name& name) const {
  const auto found = defined_.find(name);
  return found != defined_.end() ? found->second.stored.get() : nullptr;
}

warehouse_rules warehouse_book::rules_of(const warehouse_name& name) const {
  const auto found = defined_.find(name);
  return found != defined_.end() ? found->second : warehouse_rules{};
}

std::optional<problem> warehouse_book::check_known(const warehouse_name& name) const {
  if (defined_.empty() || defined_.contains(name) || stocked_.contains(name)) return std::nullopt;
  return refusal(problem_code::unknown_warehouse, "there is no warehouse '{}'; define it first", name);
}

std::optional<problem> warehouse_book::check_known(std::span<const warehouse_name> names) const {
  for (const warehouse_name& name : names) {
    if (std::optional<problem> refused = check_known(name)) return refused;
  }
  return std::nullopt;
}

bool warehouse_book::attach(sku_stock& stock) const {
  bool has_changed = false;
  for (warehouse_stock& local : stock.warehouses) {
    warehouse_rules current = rules_of(local.warehouse);
    has_changed = has_changed || current != local.rules;
    local.rules = std::move(current);
  }
  return has_changed;
}

void warehouse_book::set(const warehouse_definition& rules) {
  defined_[rules.name] = share_value(rules);
  ++version_;
}

void warehouse_book::remove(const warehouse_name& name) {
  defined_.erase(name);
  ++version_;
}

std::int64_t warehouse_book::skus_in_stock(const warehouse_name& name) const {
  const auto found = stocked_.find(name);
  return found != stocked_.end() ? found->second : 0;
}

}  // namespace holdfast
