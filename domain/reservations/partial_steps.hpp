#pragma once

#include "holdfast/domain/journal/batch_entry.hpp"

namespace holdfast {

// How the lines of a step fall on the lines of its reservation.

/// All that is held.
[[nodiscard]] change::removal remove_all(const reservation& hold, cause why);

/// Fills in the quantities of `cut`, or refuses with `too_many`.
[[nodiscard]] change::any remove_part(const reservation& hold, const std::vector<request_line>& lines,
                                      change::removal cut);

/// Keeps every held unit that `lines` can use, gives up the others, and requests the difference.
[[nodiscard]] change::any plan_edit(const reservation& hold, const std::vector<request_line>& lines,
                                    step_mark mark);

}  // namespace holdfast
