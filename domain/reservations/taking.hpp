#pragma once

#include "holdfast/domain/journal/working_set.hpp"

namespace holdfast {

/// Holds the units of a `take` if the sales allow it and the stock covers every grant. Otherwise it changes
/// nothing and returns false.
[[nodiscard]] bool take_granted(working_set& open, batch_entry& each);

/// Decides from the stock alone whether a `take` that was not filled is refused, waits, or should ask the
/// buckets again. One that needs no grants gets its units here. Returns false for a sale that is short but
/// has been made already, which is left to `take_by_force`.
[[nodiscard]] bool judge_unfilled(working_set& open, batch_entry& each);

/// Takes what there is without a grant, and overdraws for the rest. The entry always has its verdict.
bool take_by_force(working_set& open, batch_entry& each);

}  // namespace holdfast
