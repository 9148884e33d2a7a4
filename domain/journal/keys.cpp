#include "holdfast/domain/journal/keys.hpp"

#include "holdfast/base/ensure.hpp"
#include "holdfast/base/overloaded.hpp"

namespace holdfast {
namespace {

record_key to_key(std::tuple<const sku_name&, const change_id&> parts) {
  return change_key{std::get<0>(parts), std::get<1>(parts)};
}

template <class Tag>
record_key to_key(std::tuple<const name<Tag>&> parts) {
  return std::get<0>(parts);
}

record_key to_key(definition_key key) {
  return key;
}

record_key to_key(no_key /*parts*/) {
  broken_invariant("the command has a key", __FILE__, __LINE__);
}

/// From the parts, to spare the hot path a copy of them.
template <class... Parts>
std::optional<digest> to_digest(std::tuple<const Parts&...> parts) {
  return digest_of(std::get<const Parts&>(parts)...);
}

std::optional<digest> to_digest(const definition_key& key) {
  return digest_of(key);
}

std::optional<digest> to_digest(no_key /*parts*/) {
  return std::nullopt;
}

}  // namespace

record_key key_of(const command& request) {
  return std::visit([](const auto& each) { return to_key(each.key()); }, request);
}

digest digest_of(const record_key& key) {
  return std::visit(overloaded{[](const change_key& change) { return digest_of(change.sku, change.id); },
                               [](const auto& id) { return digest_of(id); }},
                    key);
}

key_print print_of(const record_key& key) {
  // No name has a line break.
  const overloaded spell{
      [](const reservation_id& id) { return id.text(); },
      [](const change_key& change) { return fmt::format("{}\n{}", change.sku, change.id); },
      [](const definition_key& made) {
        return fmt::format("{}\n{}\n{}", fmt::underlying(made.kind), made.name, made.id);
      }};
  return {digest_of(key), checksum_of(std::visit(spell, key))};
}

std::optional<digest> key_digest_of(const command& request) {
  return std::visit([](const auto& each) { return to_digest(each.key()); }, request);
}

bool is_stored_under(const record& stored, const record_key& key) {
  return std::visit(overloaded{[](std::monostate) { return false; },
                               [&](const reservation& hold) { return to_key(std::tie(hold.id)) == key; },
                               [&](const auto& call) { return to_key(call.key()) == key; }},
                    stored);
}

}  // namespace holdfast
