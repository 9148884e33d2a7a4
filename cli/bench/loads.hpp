#pragma once

#include "holdfast/cli/bench/rig.hpp"

namespace holdfast::bench {

// Each returns its figures, and throws `std::runtime_error` if the node's books or answers are off.

/// Orders of one unit each.
[[nodiscard]] boost::json::object measure_orders(const rig& on);

/// Buyers join the wait-list of a sold-out SKU, and read their places. Then its holds expire together.
[[nodiscard]] boost::json::object measure_wait_list(const rig& on);

/// One cart is changed again and again.
[[nodiscard]] boost::json::object measure_cart(const rig& on);

/// A shop's listing pages.
[[nodiscard]] boost::json::object measure_availability(const rig& on);

}  // namespace holdfast::bench
