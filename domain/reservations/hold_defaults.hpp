#pragma once

#include "holdfast/base/time.hpp"

namespace holdfast {

/// How long holds last unless a request says otherwise.
struct hold_defaults {
  millis cart_ttl = std::chrono::minutes{30};
  millis order_ttl = std::chrono::minutes{15};
};

}  // namespace holdfast
