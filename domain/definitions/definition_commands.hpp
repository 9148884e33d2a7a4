#pragma once

#include <optional>

#include "holdfast/domain/commands/description.hpp"
#include "holdfast/domain/commands/validator.hpp"
#include "holdfast/domain/definitions/definition.hpp"
#include "holdfast/domain/limits.hpp"

namespace holdfast {

template <class Definition>
struct definition_page;

// A definition is replaced whole. With an `id`, a repeat changes nothing, even after later changes.

struct put_warehouse {
  warehouse_definition rules;
  std::optional<change_id> id;

  static constexpr command_description description{"PUT /v1/warehouses/{}", access_right::administer,
                                                   channel_scope::unrestricted, call_kind::stock};
  using answer_type = warehouse_definition;
  [[nodiscard]] definition_key key() const {
    return {definition_kind::warehouse, rules.name.text(), id.value_or("")};
  }
  void validate(validator& check);
};

/// Removes the definition, and not the stock.
struct delete_warehouse {
  warehouse_name name;
  std::optional<change_id> id;

  static constexpr command_description description{"DELETE /v1/warehouses/{}?id", access_right::administer,
                                                   channel_scope::unrestricted, call_kind::stock};
  using answer_type = warehouse_definition;
  [[nodiscard]] definition_key key() const {
    return {definition_kind::warehouse, name.text(), id.value_or("")};
  }
  void validate(validator& check) const {
    check.name("the warehouse's name", name);
    check.name("id", id);
  }
};

struct read_warehouse {
  warehouse_name name;

  static constexpr command_description description{"GET /v1/warehouses/{}", access_right::read,
                                                   channel_scope::unrestricted, call_kind::read};
  using answer_type = warehouse_definition;
  [[nodiscard]] static no_key key() { return {}; }
  void validate(validator& check) const { check.name("the warehouse's name", name); }
};

/// In name order.
struct list_warehouses {
  std::optional<warehouse_name> after;
  std::size_t limit = page_size_default;

  static constexpr command_description description{"GET /v1/warehouses?after&limit", access_right::read,
                                                   channel_scope::unrestricted, call_kind::read};
  using answer_type = definition_page<warehouse_definition>;
  [[nodiscard]] static no_key key() { return {}; }
  void validate(validator& check) {
    check.name("after", after);
    check.page_size(limit);
  }
};

struct put_kit {
  kit rules;
  std::optional<change_id> id;

  static constexpr command_description description{"PUT /v1/kits/{}", access_right::administer,
                                                   channel_scope::unrestricted, call_kind::stock};
  using answer_type = kit;
  [[nodiscard]] definition_key key() const {
    return {definition_kind::kit, rules.name.text(), id.value_or("")};
  }
  void validate(validator& check);
};

struct delete_kit {
  sku_name name;
  std::optional<change_id> id;

  static constexpr command_description description{"DELETE /v1/kits/{}?id", access_right::administer,
                                                   channel_scope::unrestricted, call_kind::stock};
  using answer_type = kit;
  [[nodiscard]] definition_key key() const { return {definition_kind::kit, name.text(), id.value_or("")}; }
  void validate(validator& check) const {
    check.name("the kit's name", name);
    check.name("id", id);
  }
};

struct read_kit {
  sku_name name;

  static constexpr command_description description{"GET /v1/kits/{}", access_right::read,
                                                   channel_scope::unrestricted, call_kind::read};
  using answer_type = kit;
  [[nodiscard]] static no_key key() { return {}; }
  void validate(validator& check) const { check.name("the kit's name", name); }
};

/// In name order.
struct list_kits {
  std::optional<sku_name> after;
  std::size_t limit = page_size_default;

  static constexpr command_description description{"GET /v1/kits?after&limit", access_right::read,
                                                   channel_scope::unrestricted, call_kind::read};
  using answer_type = definition_page<kit>;
  [[nodiscard]] static no_key key() { return {}; }
  void validate(validator& check) {
    check.name("after", after);
    check.page_size(limit);
  }
};

}  // namespace holdfast
