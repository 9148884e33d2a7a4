#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

/// The Protocol Buffers wire format, derived from the types themselves. Every value is one field:
///
///     integer, bool, enum, time     a varint, zigzag if signed
///     text, name, bitset            bytes
///     struct, pair, tuple, array    a message, whose fields are numbered by position from 1
///     optional, shared pointer      a message, with field 1 if there is a value
///     list, set, map                a message, with field 1 for each element
///     variant, expected             a message with one field, numbered as the alternative is, from 1
///
/// A reader skips fields that it does not know, and leaves those that are missing at their defaults. A writer
/// may leave out a field that is at its default. So only append: never insert, remove, reorder or retype a
/// field, an alternative or an enumerator, and never change a default. A new field's default must mean what
/// the older release did.
namespace holdfast::tagged {

template <class Value>
concept tuple_like = requires {
  std::tuple_size<Value>{};
};

template <class Value>
concept collection = !tuple_like<Value> && requires(Value values) {
  values.insert(values.end(), *values.begin());
};

/// An optional or a shared pointer.
template <class Value>
concept nullable = requires(Value value) {
  *value;
  value.reset();
};

/// Whether the value has a name. Compilers print one that has none as a cast: "(colour)7".
template <auto Value>
constexpr bool is_named() {
  const std::string_view signature = __PRETTY_FUNCTION__;
  return signature[signature.find_last_not_of("0123456789]")] != ')';
}

template <class Enum, std::size_t... Numbers>
constexpr auto known_values(std::index_sequence<Numbers...> /*numbers*/) {
  std::array known{is_named<static_cast<Enum>(Numbers)>()...};
  if (known == decltype(known){}) known.fill(true);
  return known;
}

/// Code indexes tables by enums, so an enumerator of a newer release must not get in. An enum of one unsigned
/// byte is taken to list all its values. Any other, or one that lists none, is a number with a strong type.
template <class Enum>
[[nodiscard]] bool is_known(Enum value) {
  if constexpr (std::is_same_v<std::underlying_type_t<Enum>, std::uint8_t>) {
    static constexpr auto known = known_values<Enum>(std::make_index_sequence<256>{});
    return known[static_cast<std::uint8_t>(value)];
  } else {
    return true;
  }
}

}  // namespace holdfast::tagged
