#pragma once

// Names that a release made public, and that have changed since. Programs that use them keep working.

#include "holdfast/domain/commands/answers.hpp"
#include "holdfast/gateway/listeners.hpp"

namespace holdfast {

using doors = listeners;
using manner = request_options;
using motive = cause;
inline constexpr const auto& motive_names = cause_names;

[[nodiscard]] constexpr epoch next(epoch current) {
  return epoch{static_cast<std::int64_t>(current) + 1};
}

}  // namespace holdfast
