#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <caf/message.hpp>

namespace holdfast {

/// The versions of the protocol between nodes that this build speaks. Fields travel by position, so a change
/// to any type that crosses nodes makes a new version, and a release must also speak the one before its own.
inline constexpr int protocol_oldest = 1;
inline constexpr int protocol_newest = 1;

/// A message, and the number of the actor that it is for.
struct envelope {
  std::uint64_t actor = 0;
  caf::message content;
};

/// The message must be of a type that crosses nodes.
[[nodiscard]] std::string to_frame(const envelope& letter);
[[nodiscard]] std::optional<envelope> from_frame(std::string_view frame);

}  // namespace holdfast
