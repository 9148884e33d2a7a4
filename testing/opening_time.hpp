#pragma once

#include "holdfast/base/time.hpp"

namespace holdfast::testing {

using namespace std::chrono_literals;

/// When every simulated clock begins.
inline constexpr instant opening_time = std::chrono::sys_days{std::chrono::year{2026} / 6 / 18};

}  // namespace holdfast::testing
