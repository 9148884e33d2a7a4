#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <caf/message.hpp>
#include <tl/expected.hpp>

namespace holdfast {

/// The versions of the protocol between nodes that this build speaks. A field's number on the wire is its
/// position in its struct, so fields are only ever appended. That needs no new version: see
/// `tagged/encoding.hpp`. Any other change does, and a release must also speak the version before its own.
/// Version 1 had no tags, and is the one exception.
inline constexpr int protocol_oldest = 2;
inline constexpr int protocol_newest = 2;

/// A message, and the number of the actor that it is for.
struct envelope {
  std::uint64_t actor = 0;
  caf::message content;
};

enum class frame_fault : std::uint8_t {
  malformed,
  /// The sender is newer, and this build has no such message.
  unknown_message,
  /// The sender is newer, and the message has an alternative or an enumerator that this build lacks.
  unknown_value,
};

/// Words that follow "a message".
[[nodiscard]] std::string_view to_text(frame_fault fault);

/// The message must be of a type that crosses nodes.
[[nodiscard]] std::string to_frame(const envelope& letter);
[[nodiscard]] tl::expected<envelope, frame_fault> from_frame(std::string_view frame);

}  // namespace holdfast
