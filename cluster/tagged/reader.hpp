#pragma once

#include <bitset>
#include <chrono>
#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include <boost/mp11/algorithm.hpp>
#include <boost/pfr/core.hpp>
#include <protozero/pbf_reader.hpp>
#include <tl/expected.hpp>

#include "holdfast/base/indirect.hpp"
#include "holdfast/cluster/tagged/encoding.hpp"
#include "holdfast/domain/names.hpp"

namespace holdfast::tagged {

/// The bytes are no value of the expected type. Protozero throws others of the same base.
struct malformed : protozero::exception {};

/// An alternative, an enumerator or a bit that only a newer release has.
struct unknown_value : protozero::exception {};

/// Reads the fields of one message, which must be in the order of their numbers. Whatever the bytes are, it
/// fails only by throwing a `protozero::exception`.
class reader {
public:
  using field_number = protozero::pbf_tag_type;

  explicit reader(std::string_view bytes) : fields_(bytes.data(), bytes.size()) {}

  /// Moves to the next field, if there is one. The one before must have been read or skipped.
  [[nodiscard]] bool next() { return fields_.next(); }
  [[nodiscard]] field_number number() const { return fields_.tag(); }
  void skip() { fields_.skip(); }

  /// The field, as a nested message.
  [[nodiscard]] reader get_message() { return reader{get_bytes()}; }

  /// Reads the whole message: field 1 into the first of `values`, and so on.
  void get_by_position(auto&... values) {
    field_number wanted = 0;
    bool has_field = next();
    [[maybe_unused]] const auto get_if_present = [&](auto& value) {
      if (++wanted != number() || !has_field) return;
      this->get(value);
      has_field = next();
    };
    (get_if_present(values), ...);
    for (; has_field; has_field = next()) {
      if (number() <= wanted) throw malformed{};
      skip();
    }
  }

  template <std::integral Number>
  void get(Number& value) {
    expect(protozero::pbf_wire_type::varint);
    using widest = std::conditional_t<std::is_signed_v<Number>, std::int64_t, std::uint64_t>;
    const widest given = std::is_signed_v<Number> ? static_cast<widest>(fields_.get_sint64())
                                                  : static_cast<widest>(fields_.get_uint64());
    value = static_cast<Number>(given);
    if (static_cast<widest>(value) != given) throw malformed{};
  }

  template <class Count, class Unit>
  void get(std::chrono::duration<Count, Unit>& duration) {
    duration = std::chrono::duration<Count, Unit>{take<Count>()};
  }

  template <class Clock, class Duration>
  void get(std::chrono::time_point<Clock, Duration>& moment) {
    moment = std::chrono::time_point<Clock, Duration>{take<Duration>()};
  }

  void get(std::string& text) { text = get_bytes(); }

  template <class Tag>
  void get(name<Tag>& value) {
    value = get_bytes();
  }

  template <std::size_t Size>
  void get(std::bitset<Size>& bits) {
    const std::string_view packed = get_bytes();
    bits.reset();
    for (std::size_t at = 0; at < packed.size() * 8; ++at) {
      if ((packed[at / 8] & (1 << (at % 8))) == 0) continue;
      if (at >= Size) throw unknown_value{};
      bits.set(at);
    }
  }

  template <class Value>
  void get(std::optional<Value>& value) {
    value.reset();
    get_elements([&](reader& element) { element.get(value.emplace()); });
  }

  template <class Value>
  void get(std::shared_ptr<Value>& value) {
    value = nullptr;
    get_elements([&](reader& element) {
      auto made = std::make_shared<std::remove_const_t<Value>>();
      element.get(*made);
      value = std::move(made);
    });
  }

  template <class Value>
  void get(indirect<Value>& value) {
    get(*value);
  }

  template <class... Values>
  void get(std::variant<Values...>& value) {
    get_alternative<sizeof...(Values)>(
        [&](reader& held, auto index) { held.get(value.template emplace<index>()); });
  }

  template <class Value, class Error>
  void get(tl::expected<Value, Error>& result) {
    get_alternative<2>([&](reader& held, auto index) {
      if constexpr (index == 1) {
        result = tl::make_unexpected(held.take<Error>());
      } else if constexpr (std::is_void_v<Value>) {
        held.get_message().get_by_position();
        result = tl::expected<void, Error>{};
      } else {
        result = held.take<Value>();
      }
    });
  }

  template <class Value>
  void get(Value& value) requires(!std::integral<Value>) {
    const auto get_all = [this](auto&... fields) { get_message().get_by_position(fields...); };
    if constexpr (std::is_enum_v<Value>) {
      value = static_cast<Value>(take<std::underlying_type_t<Value>>());
      if (!is_known(value)) throw unknown_value{};
    } else if constexpr (collection<Value>) {
      get_collection(value);
    } else if constexpr (tuple_like<Value>) {
      std::apply(get_all, value);
    } else {
      std::apply(get_all, boost::pfr::structure_tie(value));
    }
  }

  template <class Value>
  [[nodiscard]] Value take() {
    Value value{};
    get(value);
    return value;
  }

private:
  /// Protozero only asserts this.
  void expect(protozero::pbf_wire_type type) const {
    if (fields_.wire_type() != type) throw malformed{};
  }

  std::string_view get_bytes() {
    expect(protozero::pbf_wire_type::length_delimited);
    const protozero::data_view bytes = fields_.get_view();
    return {bytes.data(), bytes.size()};
  }

  void get_elements(const auto& get_one) {
    for (reader elements = get_message(); elements.next();) {
      if (elements.number() != 1) throw malformed{};
      get_one(elements);
    }
  }

  [[nodiscard]] std::size_t count_elements() const {
    std::size_t count = 0;
    reader{*this}.get_elements([&](reader& element) {
      element.skip();
      ++count;
    });
    return count;
  }

  template <class Values>
  void get_collection(Values& values) {
    values.clear();
    if constexpr (requires { values.reserve(0); }) values.reserve(count_elements());
    get_elements([&](reader& element) {
      if constexpr (requires { values.emplace_back(); }) {
        element.get(values.emplace_back());
      } else if constexpr (requires { typename Values::mapped_type; }) {
        values.insert(element.take<std::pair<typename Values::key_type, typename Values::mapped_type>>());
      } else {
        values.insert(element.take<typename Values::key_type>());
      }
    });
  }

  template <std::size_t Count>
  void get_alternative(const auto& get_one) {
    reader held = get_message();
    if (!held.next()) throw malformed{};
    if (held.number() > Count) throw unknown_value{};
    boost::mp11::mp_with_index<Count>(held.number() - 1, [&](auto index) { get_one(held, index); });
    if (held.next()) throw malformed{};
  }

  protozero::pbf_reader fields_;
};

}  // namespace holdfast::tagged
