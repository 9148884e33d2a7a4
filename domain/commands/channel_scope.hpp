#pragma once

#include "holdfast/domain/commands/answers.hpp"

namespace holdfast {

// A principal with a channel touches and sees only that channel's reservations. `by` may be null.

/// Puts a new reservation on the channel, and refuses a query that would show other channels' orders.
[[nodiscard]] std::optional<problem> scope_to_channel(command& request, const principal* by);

/// Takes other channels' reservations off a page.
void scope_to_channel(answer& reply, const principal* by);

[[nodiscard]] std::optional<problem> check_reach(const reservation& hold, const principal* by);

}  // namespace holdfast
