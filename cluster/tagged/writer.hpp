#pragma once

#include <bitset>
#include <chrono>
#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include <boost/pfr/core.hpp>
#include <tl/expected.hpp>

#include "holdfast/base/indirect.hpp"
#include "holdfast/cluster/tagged/encoding.hpp"
#include "holdfast/domain/names.hpp"
#include "holdfast/persistence/field_buffer.hpp"

namespace holdfast::tagged {

/// Writes the fields of one message.
class writer {
public:
  using field_number = field_buffer::field_number;

  [[nodiscard]] std::string finish() && { return std::move(fields_).finish(); }

  /// The fields that `put_fields` writes become one nested message.
  void put_message(field_number number, const auto& put_fields) { fields_.put_message(number, put_fields); }

  template <std::integral Number>
  void put(field_number number, Number value) {
    if constexpr (std::is_signed_v<Number>) {
      fields_.put_signed(number, value);
    } else {
      fields_.put_unsigned(number, value);
    }
  }

  template <class Count, class Unit>
  void put(field_number number, const std::chrono::duration<Count, Unit>& duration) {
    put(number, duration.count());
  }

  template <class Clock, class Duration>
  void put(field_number number, const std::chrono::time_point<Clock, Duration>& moment) {
    put(number, moment.time_since_epoch());
  }

  void put(field_number number, const std::string& text) { fields_.put_bytes(number, text); }

  template <class Tag>
  void put(field_number number, const name<Tag>& value) {
    put(number, value.text());
  }

  template <std::size_t Size>
  void put(field_number number, const std::bitset<Size>& bits) {
    std::string packed((Size + 7) / 8, '\0');
    for (std::size_t at = 0; at < Size; ++at) {
      if (bits[at]) packed[at / 8] = static_cast<char>(packed[at / 8] | (1 << (at % 8)));
    }
    put(number, packed);
  }

  template <class Value>
  void put(field_number number, const std::optional<Value>& value) {
    put_if_any(number, value);
  }

  template <class Value>
  void put(field_number number, const std::shared_ptr<Value>& value) {
    put_if_any(number, value);
  }

  template <class Value>
  void put(field_number number, const indirect<Value>& value) {
    put(number, *value);
  }

  template <class... Values>
  void put(field_number number, const std::variant<Values...>& value) {
    const auto alternative = static_cast<field_number>(value.index() + 1);
    put_message(number, [&] { std::visit([&](const auto& held) { this->put(alternative, held); }, value); });
  }

  template <class Value, class Error>
  void put(field_number number, const tl::expected<Value, Error>& result) {
    put_message(number, [&] {
      if (!result) {
        put(2, result.error());
      } else if constexpr (std::is_void_v<Value>) {
        put(1, std::monostate{});
      } else {
        put(1, *result);
      }
    });
  }

  template <class Value>
  void put(field_number number, const Value& value) requires(!std::integral<Value>) {
    if constexpr (std::is_enum_v<Value>) {
      put(number, static_cast<std::underlying_type_t<Value>>(value));
    } else if constexpr (collection<Value>) {
      put_message(number, [&] {
        for (const auto& each : value) put(1, each);
      });
    } else if constexpr (tuple_like<Value>) {
      put_by_position(number, value);
    } else {
      static const Value standard{};
      put_struct(number, value, standard);
    }
  }

private:
  void put_if_any(field_number number, const auto& value) {
    put_message(number, [&] {
      if (value) put(1, *value);
    });
  }

  /// `standard` is what the reader starts from.
  template <class Value>
  void put_struct(field_number number, const Value& value, const Value& standard) {
    const auto fields = boost::pfr::structure_tie(value);
    const auto standards = boost::pfr::structure_tie(standard);
    const auto put_all = [&]<std::size_t... Places>(std::index_sequence<Places...> /*places*/) {
      (this->put_field(Places + 1, std::get<Places>(fields), std::get<Places>(standards)), ...);
    };
    put_message(number, [&] { put_all(std::make_index_sequence<boost::pfr::tuple_size_v<Value>>{}); });
  }

  /// Most fields of an order are at their defaults, and need not travel.
  template <class Value>
  void put_field(field_number number, const Value& value, const Value& standard) {
    if constexpr (std::integral<Value> || std::is_enum_v<Value>) {
      if (value != standard) put(number, value);
    } else if constexpr (nullable<Value>) {
      if (value || standard) put(number, value);
    } else if constexpr (collection<Value>) {
      if (!value.empty() || !standard.empty()) put(number, value);
    } else if constexpr (std::is_aggregate_v<Value> && !tuple_like<Value>) {
      put_struct(number, value, standard);
    } else {
      put(number, value);
    }
  }

  void put_by_position(field_number number, const auto& fields) {
    field_number last = 0;
    put_message(number,
                [&] { std::apply([&](const auto&... field) { (this->put(++last, field), ...); }, fields); });
  }

  field_buffer fields_;
};

}  // namespace holdfast::tagged
