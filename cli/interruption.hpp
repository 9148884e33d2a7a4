#pragma once

#include <csignal>
#include <stdexcept>

namespace holdfast::cli {

/// Turns Ctrl-C into an exception at the next `check`, so that temporary folders are still removed.
class interruption {
public:
  static void watch() {
    std::signal(SIGINT, [](int /*signal*/) { has_come = 1; });
  }

  static void check() {
    if (has_come != 0) throw std::runtime_error{"interrupted"};
  }

private:
  static inline volatile std::sig_atomic_t has_come = 0;
};

}  // namespace holdfast::cli
