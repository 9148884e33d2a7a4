#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "holdfast/base/time.hpp"

namespace holdfast {

/// Sleeps, unless or until a stop is asked for.
inline void pause_for(millis duration, const std::stop_token& stop) {
  std::mutex unshared;
  std::unique_lock lock{unshared};
  std::condition_variable_any{}.wait_for(lock, stop, duration, [] { return false; });
}

}  // namespace holdfast
