#include "holdfast/domain/keys.hpp"

#include <concepts>

#include "holdfast/domain/ensure.hpp"
#include "holdfast/domain/overloaded.hpp"

namespace holdfast {
namespace {

template <class Value, class Id>
concept identified_by = std::same_as<decltype(Value::id), Id>;

/// Calls `use` with the parts of the key, to spare the hot path a copy of them.
template <class Use>
void visit_key(const auto& command_or_record, Use use) {
  std::visit(
      overloaded{[&](const identified_by<reservation_id> auto& value) { use(value.id); },
                 [&](const identified_by<change_id> auto& value) { use(value.sku, value.id); },
                 [&](const put_sale& request) { use(request.rules.name); },
                 [&](const delete_sale& request) { use(request.name); }, [](const auto& /*keyless*/) {}},
      command_or_record);
}

std::optional<record_key> find_key(const auto& command_or_record) {
  std::optional<record_key> key;
  visit_key(command_or_record, overloaded{[&](const auto& id) { key = id; },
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
