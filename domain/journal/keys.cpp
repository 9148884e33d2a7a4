#include "holdfast/domain/journal/keys.hpp"

#include "holdfast/base/ensure.hpp"
#include "holdfast/base/overloaded.hpp"

namespace holdfast {
namespace {

/// Calls `use` with the parts of the key, if there is one, to spare the hot path a copy of them.
template <class Use>
struct key_visitor {
  Use use;

  template <class Value>
  void operator()(const Value& value) const {
    if constexpr (requires { change_key{value.sku, value.id}; }) {
      use(value.sku, value.id);
    } else if constexpr (requires { value.id; }) {
      use(value.id);
    }
  }

  void operator()(const put_sale& request) const { use(request.rules.name); }
  void operator()(const delete_sale& request) const { use(request.name); }
};

template <class Variant, class Use>
void visit_key(const Variant& command_or_record, Use use) {
  std::visit(key_visitor<Use>{use}, command_or_record);
}

template <class Variant>
std::optional<record_key> find_key(const Variant& command_or_record) {
  std::optional<record_key> key;
  visit_key(command_or_record, overloaded{[&](const reservation_id& id) { key = id; },
                                          [&](const sale_name& name) { key = name; },
                                          [&](const sku_name& sku, const change_id& id) {
                                            key = change_key{sku, id};
                                          }});
  return key;
}

}  // namespace

record_key key_of(const command& request) {
  std::optional<record_key> key = find_key(request);
  ensure(key.has_value(), "the command has a key");
  return std::move(*key);
}

digest digest_of(const record_key& key) {
  return std::visit(overloaded{[](const change_key& change) { return digest_of(change.sku, change.id); },
                               [](const auto& id) { return digest_of(id); }},
                    key);
}

std::optional<digest> key_digest_of(const command& request) {
  std::optional<digest> hash;
  visit_key(request, [&](const auto&... parts) { hash = digest_of(parts...); });
  return hash;
}

bool is_stored_under(const record& stored, const record_key& key) {
  return find_key(stored) == key;
}

}  // namespace holdfast
