#include "holdfast/domain/definitions/definition_changes.hpp"

#include <algorithm>

namespace holdfast {
namespace {

// Each kind says what stands under a name, what keeps it from being set or deleted, and how it is stored.

struct warehouse_kind {
  static constexpr std::string_view label = "warehouse";
  working_set& open;

  [[nodiscard]] std::optional<warehouse_definition> standing(const warehouse_name& name) const {
    const warehouse_definition* found = open.books.warehouses.find(name);
    return found != nullptr ? std::optional{*found} : std::nullopt;
  }

  [[nodiscard]] std::optional<problem> prepare(const warehouse_definition& rules) const {
    const warehouse_book& book = open.books.warehouses;
    if (book.defined().size() < warehouse_definitions_max || book.find(rules.name) != nullptr)
      return std::nullopt;
    return refusal(problem_code::too_large, "{} warehouses are defined, which is the limit",
                   warehouse_definitions_max);
  }

  [[nodiscard]] std::optional<problem> check_deletion(const warehouse_definition& rules) const {
    const std::int64_t skus = open.books.warehouses.skus_in_stock(rules.name);
    if (rules.sells || skus <= 0) return std::nullopt;
    return refusal(
        problem_code::wrong_state,
        "'{}' has unsellable units of {} SKUs, which would go on sale; move them or write them off first",
        rules.name, skus);
  }

  void set(const warehouse_definition& rules) const {
    open.books.warehouses.set(rules);
    open.effects.warehouses.push_back({rules.name, rules});
  }

  void remove(const warehouse_name& name) const {
    open.books.warehouses.remove(name);
    open.effects.warehouses.push_back({name});
  }
};

struct kit_kind {
  static constexpr std::string_view label = "kit";
  working_set& open;

  [[nodiscard]] std::optional<kit> standing(const sku_name& name) const {
    const std::vector<component>& components = open.components_of(name);
    return components.empty() ? std::nullopt : std::optional{kit{name, components}};
  }

  [[nodiscard]] std::optional<problem> prepare(const kit& rules) const {
    if (open.skus.contains(rules.name)) {
      return refusal(problem_code::wrong_state, "'{}' has stock of its own, so it cannot be a kit",
                     rules.name);
    }
    for (const component& part : rules.components) {
      if (open.skus.contains(part.sku)) continue;
      problem refused = unknown_sku(part.sku);
      if (standing(part.sku)) refused.detail += "; it is a kit, and kits do not nest";
      return refused;
    }
    if (open.books.kit_count < kits_max || standing(rules.name)) return std::nullopt;
    return refusal(problem_code::too_large, "{} kits are defined, which is the limit", kits_max);
  }

  [[nodiscard]] static std::optional<problem> check_deletion(const kit& /*rules*/) { return std::nullopt; }

  void set(const kit& rules) const {
    open.books.kit_count += (rules.components.empty() ? 0 : 1) - (standing(rules.name) ? 1 : 0);
    open.skus.at(rules.name).set_components(rules.components);
    open.effects.kits.push_back(rules);
  }

  void remove(const sku_name& name) const { set({name}); }
};

struct sale_kind {
  static constexpr std::string_view label = "sale";
  working_set& open;

  [[nodiscard]] std::optional<sale> standing(const sale_name& name) const {
    const sale* found = open.books.sales.find(name);
    return found != nullptr ? std::optional{*found} : std::nullopt;
  }

  [[nodiscard]] std::optional<problem> prepare(sale& rules) const {
    rules.serial = open.books.sales.serial_for(rules);
    for (const sku_name& sku : rules.all_skus()) {
      if (!open.components_of(sku).empty()) return has_no_stock(sku, open.components_of(sku));
      if (!open.skus.contains(sku)) return unknown_sku(sku);
      const auto is_other = [&](const sale_ptr& each) { return each->name != rules.name; };
      if (std::cmp_greater_equal(std::ranges::count_if(open.books.sales.of(sku), is_other),
                                 sales_per_sku_max)) {
        return refusal(problem_code::too_large, "'{}' has {} sales, which is the limit", sku,
                       sales_per_sku_max);
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] static std::optional<problem> check_deletion(const sale& /*rules*/) { return std::nullopt; }

  void set(const sale& rules) const {
    open.books.sales.set(rules);
    open.effects.sales.push_back({rules.name, rules});
  }

  // The allowances stay: holds taken under the sale still name it, and its serial is never used again.
  void remove(const sale_name& name) const {
    open.books.sales.remove(name);
    open.effects.sales.push_back({name});
  }
};

template <class Kind, class Definition>
answer redefine(const Kind& kind, batch_entry& each, const change::define& call, Definition rules) {
  std::optional<Definition> before = kind.standing(rules.name);
  if (call.is_repeat) return before.value_or(rules);
  definition_change made{.id = call.wanted.id, .is_deletion = call.wanted.is_deletion};
  if (made.is_deletion) {
    if (!before) return undefined(Kind::label, rules.name.text());
    if (std::optional<problem> refused = kind.check_deletion(*before)) return *refused;
    rules = std::move(*before);
    kind.remove(rules.name);
  } else {
    if (std::optional<problem> refused = kind.prepare(rules)) return *refused;
    // A call with an id is stored even then, or its repeat could undo a later change.
    if (before == rules && made.id.text().empty()) return rules;
    if constexpr (std::is_same_v<Definition, sale>) {
      if (before) {
        std::ranges::set_difference(before->all_skus(), rules.all_skus(),
                                    std::back_inserter(made.dropped_skus));
      }
    }
    kind.set(rules);
  }
  kind.open.note_unless_moved(each, made.is_deletion ? cause::undefine : cause::define);
  made.subject = rules;
  each.subject = std::move(made);
  return rules;
}

}  // namespace

void post_definition(working_set& open, batch_entry& each, const change::define& call) {
  each.reply =
      std::visit(overloaded{[&](const warehouse_definition& rules) {
                              return redefine(warehouse_kind{open}, each, call, rules);
                            },
                            [&](const kit& rules) { return redefine(kit_kind{open}, each, call, rules); },
                            [&](const sale& rules) { return redefine(sale_kind{open}, each, call, rules); }},
                 call.wanted.subject);
}

}  // namespace holdfast
