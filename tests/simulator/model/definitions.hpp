#pragma once

#include "simulator/model/ruling.hpp"

namespace holdfast::testing::model {

/// A call that sets a definition, or without one deletes it.
struct definition_call {
  definition_call(const put_warehouse& request) : key(request.key()), rules(request.rules) {}
  definition_call(const put_kit& request) : key(request.key()), rules(request.rules) {}
  definition_call(const put_sale& request) : key(request.key()), rules(request.rules) {}
  definition_call(const delete_warehouse& request) : key(request.key()) {}
  definition_call(const delete_kit& request) : key(request.key()) {}
  definition_call(const delete_sale& request) : key(request.key()) {}

  [[nodiscard]] bool has_id() const { return !key.id.text().empty(); }

  definition_key key;
  std::optional<definition> rules;
};

[[nodiscard]] ruling rule_on_definition(const situation& at, const definition_call& call);

[[nodiscard]] std::optional<definition> find_definition(const shop& state, definition_kind kind,
                                                        const std::string& name);

/// What the call with that id did. Null if there was none.
[[nodiscard]] const definition_change* find_call(const shop& state, const definition_key& key);

/// Whether they are the same to a caller, who does not see a sale's `serial`.
[[nodiscard]] bool have_same_terms(definition one, definition other);

}  // namespace holdfast::testing::model
