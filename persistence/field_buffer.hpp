#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include <protozero/types.hpp>
#include <protozero/varint.hpp>

namespace holdfast {

/// Fields in the Protocol Buffers wire format. `protozero::pbf_writer` appends byte by byte, drops an empty
/// nested message, and moves the bytes of every other.
class field_buffer {
public:
  using field_number = protozero::pbf_tag_type;

  void put_unsigned(field_number number, std::uint64_t value) {
    put_head(number, protozero::pbf_wire_type::varint, value);
  }

  void put_signed(field_number number, std::int64_t value) {
    put_unsigned(number, protozero::encode_zigzag64(value));
  }

  void put_bytes(field_number number, std::string_view text) {
    put_head(number, protozero::pbf_wire_type::length_delimited, text.size());
    used_ += text.copy(room_for(text.size()), text.size());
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

  [[nodiscard]] std::string_view bytes() const { return {bytes_.data(), used_}; }

  /// Keeps the first `size` bytes, and the room of the others.
  void cut_to(std::size_t size) { used_ = size; }

  [[nodiscard]] std::string finish() && {
    bytes_.resize(used_);
    return std::move(bytes_);
  }

private:
  static constexpr std::size_t one_byte_lengths = 128;
  static constexpr std::size_t head_bytes_max = std::size_t{2} * protozero::max_varint_length;
  static constexpr std::size_t first_room = 256;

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

}  // namespace holdfast
