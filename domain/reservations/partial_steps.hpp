#pragma once

#include "holdfast/domain/reservations/rulings.hpp"

namespace holdfast {

// How the lines of a step fall on the lines of its reservation.

/// All that is held.
[[nodiscard]] change::removal remove_all(const reservation& hold, cause why);

/// Fills in the quantities of `cut`, or refuses with `too_many`.
[[nodiscard]] change::any remove_part(const reservation& hold, const std::vector<request_line>& lines,
                                      change::removal cut);

/// Keeps every held unit that `wanted` can use, gives up the others, and requests the difference.
[[nodiscard]] change::any plan_edit(const reservation& hold, change::take take, const stocked_lines& wanted,
                                    std::optional<step_mark> mark);

}  // namespace holdfast
