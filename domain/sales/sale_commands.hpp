#pragma once

#include "holdfast/domain/commands/description.hpp"
#include "holdfast/domain/commands/validator.hpp"
#include "holdfast/domain/definitions/definition.hpp"
#include "holdfast/domain/limits.hpp"
#include "holdfast/domain/sales/sale.hpp"

namespace holdfast {

template <class Definition>
struct definition_page;

/// Creates or changes a sale.
struct put_sale {
  sale rules;
  std::optional<change_id> id;

  static constexpr command_description description{"PUT /v1/sales/{}", access_right::administer,
                                                   channel_scope::unrestricted, call_kind::stock};
  using answer_type = sale;
  [[nodiscard]] definition_key key() const {
    return {definition_kind::sale, rules.name.text(), id.value_or("")};
  }
  void validate(validator& check);
};

struct delete_sale {
  sale_name name;
  std::optional<change_id> id;

  static constexpr command_description description{"DELETE /v1/sales/{}?id", access_right::administer,
                                                   channel_scope::unrestricted, call_kind::stock};
  using answer_type = sale;
  [[nodiscard]] definition_key key() const { return {definition_kind::sale, name.text(), id.value_or("")}; }
  void validate(validator& check) const {
    check.name("the sale's name", name);
    check.name("id", id);
  }
};

struct read_sale {
  sale_name name;

  static constexpr command_description description{"GET /v1/sales/{}", access_right::read,
                                                   channel_scope::unrestricted, call_kind::read};
  using answer_type = sale;
  [[nodiscard]] static no_key key() { return {}; }
  void validate(validator& check) const { check.name("the sale's name", name); }
};

/// In name order.
struct list_sales {
  std::optional<sale_name> after;
  std::size_t limit = page_size_default;

  static constexpr command_description description{"GET /v1/sales?after&limit", access_right::read,
                                                   channel_scope::unrestricted, call_kind::read};
  using answer_type = definition_page<sale>;
  [[nodiscard]] static no_key key() { return {}; }
  void validate(validator& check) {
    check.name("after", after);
    check.page_size(limit);
  }
};

}  // namespace holdfast
