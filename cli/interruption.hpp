#pragma once

#include <atomic>
#include <csignal>
#include <stdexcept>

namespace holdfast::cli {

/// Turns Ctrl-C or SIGTERM into an exception at the next `check`, so that temporary folders are still
/// removed.
class interruption {
public:
  static void watch() {
    for (const int ending : {SIGINT, SIGTERM}) std::signal(ending, [](int /*signal*/) { is_wanted = true; });
  }

  [[nodiscard]] static bool has_come() { return is_wanted; }

  static void check() {
    if (has_come()) throw std::runtime_error{"interrupted"};
  }

private:
  static inline std::atomic<bool> is_wanted{false};
};

}  // namespace holdfast::cli
