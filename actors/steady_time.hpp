#pragma once

#include <chrono>

namespace holdfast {

/// The time by the actor system's clock, which never jumps. It measures waits; deadlines go by the time of
/// day.
using steady_time = std::chrono::steady_clock::time_point;

}  // namespace holdfast
