#pragma once

#include "holdfast/domain/commands/description.hpp"
#include "holdfast/domain/commands/validator.hpp"
#include "holdfast/domain/limits.hpp"
#include "holdfast/domain/sales/sale.hpp"

namespace holdfast {

/// Creates or changes a sale.
struct put_sale {
  sale rules;

  static constexpr command_description description{"PUT /v1/sales/{}", access_right::administer,
                                                   channel_scope::unrestricted, call_kind::stock};
  using answer_type = sale;
  [[nodiscard]] auto key() const { return std::tie(rules.name); }

  void validate(validator& check) const {
    check.name("the sale's name", rules.name);
    check.name("sku", rules.sku);
    check.name("channel", rules.channel);
    check.range("per_customer", rules.per_customer, 1, quantity_max);
    if (rules.opens_at && rules.closes_at)
      check.that(*rules.opens_at < *rules.closes_at, "closes_at must be after opens_at");
  }
};

struct delete_sale {
  sale_name name;

  static constexpr command_description description{"DELETE /v1/sales/{}", access_right::administer,
                                                   channel_scope::unrestricted, call_kind::stock};
  using answer_type = sale;
  [[nodiscard]] auto key() const { return std::tie(name); }
  void validate(validator& check) const { check.name("the sale's name", name); }
};

struct read_sale {
  sale_name name;

  static constexpr command_description description{"GET /v1/sales/{}", access_right::read,
                                                   channel_scope::unrestricted, call_kind::read};
  using answer_type = sale;
  [[nodiscard]] static no_key key() { return {}; }
  void validate(validator& check) const { check.name("the sale's name", name); }
};

}  // namespace holdfast
