#pragma once

#include "holdfast/domain/slip.hpp"

namespace holdfast {

// How the lines of a step fall on the lines of its reservation.

/// All that is held.
[[nodiscard]] posting::removal remove_all(const reservation& hold, motive why);

/// Fills in the quantities of `cut`, or refuses with `too_many`.
[[nodiscard]] posting::any remove_part(const reservation& hold, const std::vector<request_line>& lines,
                                       posting::removal cut);

/// Keeps every held unit that `lines` can use, gives up the others, and claims the difference.
[[nodiscard]] posting::any plan_edit(const reservation& hold, const std::vector<request_line>& lines,
                                     step_mark mark);

}  // namespace holdfast
