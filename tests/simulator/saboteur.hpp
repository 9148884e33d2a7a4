#pragma once

#include "simulator/world.hpp"

namespace holdfast::testing {

/// No fault lasts longer. It is past the lease, so that a node can be given up for dead and come back.
inline constexpr millis fault_duration_max{3'500};

/// Strikes a random node, or its link to another, if there is one.
void strike(world& all, fault kind, fault_counts& faults);

}  // namespace holdfast::testing
