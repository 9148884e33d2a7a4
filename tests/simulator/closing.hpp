#pragma once

#include "simulator/world.hpp"

namespace holdfast::testing {

// What must come true once the faults and the callers have stopped, in this order. Each throws
// `broken_promise`.

/// Every waiter and pre-order that can be served is, and so are more once goods have come. Nobody asks after
/// them.
void check_queues_are_served(world& all);

/// Cancels the holds and waits that would last for minutes. The coordinators must sweep the others by
/// themselves.
void check_holds_have_ended(world& all);

/// With no help from the reconciler.
void sell_every_unit(world& all);

}  // namespace holdfast::testing
