#pragma once

#include <bitset>
#include <chrono>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <variant>

#include <boost/mp11/algorithm.hpp>
#include <boost/pfr/core.hpp>
#include <tl/expected.hpp>

#include "holdfast/base/indirect.hpp"
#include "holdfast/cluster/tagged/encoding.hpp"
#include "holdfast/domain/names.hpp"

namespace holdfast::testing {

/// Gives every field of a value a seeded one, however deep it lies. One draw a statement: compilers differ on
/// the order of operands.
class sample_values {
public:
  template <class Value>
  Value make() {
    Value value{};
    fill(value);
    return value;
  }

private:
  void fill(std::string& text) {
    text = std::to_string(random_() % 100);
    text.insert(0, random_() % 4, '\0');
  }

  void fill(bool& flag) { flag = random_() % 2 == 0; }

  template <class Tag>
  void fill(name<Tag>& value) {
    value = make<std::string>();
  }

  template <class Count, class Unit>
  void fill(std::chrono::duration<Count, Unit>& duration) {
    duration = std::chrono::duration<Count, Unit>{make<Count>()};
  }

  template <class Clock, class Duration>
  void fill(std::chrono::time_point<Clock, Duration>& moment) {
    moment = std::chrono::time_point<Clock, Duration>{make<Duration>()};
  }

  template <std::size_t Size>
  void fill(std::bitset<Size>& bits) {
    for (std::size_t at = 0; at < Size; ++at) bits[at] = make<bool>();
  }

  template <class Value>
  void fill(std::optional<Value>& value) {
    value.reset();
    if (random_() % 4 > 0) fill(value.emplace());
  }

  template <class Value>
  void fill(std::shared_ptr<Value>& value) {
    if (random_() % 4 > 0) value = std::make_shared<Value>(make<std::remove_const_t<Value>>());
  }

  template <class Value>
  void fill(indirect<Value>& value) {
    fill(*value);
  }

  template <class... Values>
  void fill(std::variant<Values...>& value) {
    boost::mp11::mp_with_index<sizeof...(Values)>(
        random_() % sizeof...(Values), [&](auto index) { this->fill(value.template emplace<index>()); });
  }

  template <class Value, class Error>
  void fill(tl::expected<Value, Error>& result) {
    if (make<bool>()) {
      result = tl::make_unexpected(make<Error>());
    } else if constexpr (!std::is_void_v<Value>) {
      result = make<Value>();
    }
  }

  template <class Values>
  void add_to(Values& values) {
    if constexpr (requires { values.emplace_back(); }) {
      fill(values.emplace_back());
    } else if constexpr (requires { typename Values::mapped_type; }) {
      fill(values[make<typename Values::key_type>()]);
    } else {
      values.insert(make<typename Values::key_type>());
    }
  }

  template <class Value>
  void fill(Value& value) {
    const auto fill_all = [this](auto&... fields) { (this->fill(fields), ...); };
    if constexpr (std::integral<Value>) {
      const std::uint64_t shift = random_() % 64;
      value = static_cast<Value>(random_() >> shift);
    } else if constexpr (std::is_enum_v<Value>) {
      do {
        value = static_cast<Value>(make<std::underlying_type_t<Value>>());
      } while (!tagged::is_known(value));
    } else if constexpr (tagged::collection<Value>) {
      for (auto left = random_() % 3; left > 0; --left) add_to(value);
    } else if constexpr (tagged::tuple_like<Value>) {
      std::apply(fill_all, value);
    } else {
      std::apply(fill_all, boost::pfr::structure_tie(value));
    }
  }

  std::mt19937_64 random_{1};
};

}  // namespace holdfast::testing
