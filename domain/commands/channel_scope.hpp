#pragma once

#include "holdfast/domain/commands/answers.hpp"

namespace holdfast {

// A principal with a channel touches and sees only that channel's reservations. `by` may be null.

/// Applies the command's `channel_scope`, as far as the command alone can tell.
[[nodiscard]] std::optional<problem> scope_to_channel(command& request, const principal* by);

/// Takes other channels' reservations off a page.
void scope_to_channel(answer& reply, const principal* by);

/// Refuses another channel's reservation.
[[nodiscard]] std::optional<problem> check_reach(const reservation& hold, const principal* by);

}  // namespace holdfast
