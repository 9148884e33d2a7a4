#pragma once

#include <algorithm>
#include <bitset>
#include <chrono>
#include <concepts>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include <boost/pfr/core.hpp>
#include <protozero/types.hpp>
#include <protozero/varint.hpp>
#include <tl/expected.hpp>

#include "holdfast/cluster/tagged/encoding.hpp"
#include "holdfast/domain/names.hpp"

namespace holdfast::tagged {

/// Writes the fields of one message. It does not use `protozero::pbf_writer`, which drops an empty nested
/// message and moves the bytes of every other.
class writer {
public:
  using field_number = protozero::pbf_tag_type;

  [[nodiscard]] std::string finish() && {
    bytes_.resize(used_);
    return std::move(bytes_);
  }

  /// The fields that `put_fields` writes become one nested message.
  void put_message(field_number number, const auto& put_fields) {
    // One byte is enough for the length of most.
    put_head(number, protozero::pbf_wire_type::length_delimited, 0);
    const std::size_t start = used_;
    put_fields();
    const std::size_t length = used_ - start;
    if (length >= one_byte_lengths) widen_length(start);
    protozero::write_varint(&bytes_[start - 1], length);
  }

  template <std::integral Number>
  void put(field_number number, Number value) {
    if constexpr (std::is_signed_v<Number>) {
      put_head(number, protozero::pbf_wire_type::varint, protozero::encode_zigzag64(value));
    } else {
      put_head(number, protozero::pbf_wire_type::varint, value);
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

  void put(field_number number, const std::string& text) {
    put_head(number, protozero::pbf_wire_type::length_delimited, text.size());
    used_ += text.copy(room_for(text.size()), text.size());
  }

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
      put_by_position(number, boost::pfr::structure_tie(value));
    }
  }

private:
  static constexpr std::size_t one_byte_lengths = 128;
  static constexpr std::size_t head_bytes_max = std::size_t{2} * protozero::max_varint_length;
  static constexpr std::size_t first_room = 256;

  void put_if_any(field_number number, const auto& value) {
    put_message(number, [&] {
      if (value) put(1, *value);
    });
  }

  void put_by_position(field_number number, const auto& fields) {
    field_number last = 0;
    put_message(number,
                [&] { std::apply([&](const auto&... field) { (this->put(++last, field), ...); }, fields); });
  }

  /// A field's key, and its value or length.
  void put_head(field_number number, protozero::pbf_wire_type type, std::uint64_t value) {
    char* const head = room_for(head_bytes_max);
    const int key_bytes = protozero::write_varint(head, (number << 3U) | static_cast<std::uint32_t>(type));
    used_ += key_bytes + protozero::write_varint(head + key_bytes, value);
  }

  /// Moves the message that begins at `start` back, so that its length fits before it.
  void widen_length(std::size_t start) {
    const std::size_t length = used_ - start;
    const std::size_t more = protozero::length_of_varint(length) - 1;
    room_for(more);
    std::memmove(&bytes_[start + more], &bytes_[start], length);
    used_ += more;
  }

  char* room_for(std::size_t count) {
    if (bytes_.size() - used_ < count) bytes_.resize(std::max(first_room, 2 * (used_ + count)));
    return bytes_.data() + used_;
  }

  std::string bytes_;
  std::size_t used_ = 0;
};

}  // namespace holdfast::tagged
