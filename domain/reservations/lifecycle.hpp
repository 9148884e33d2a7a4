#pragma once

#include "holdfast/domain/reservations/rulings.hpp"

namespace holdfast {

/// The next thing to post for a normalised command, given what is stored under its key.
///
/// A command is decided again after each change to its reservation, until it has nothing left to change. A
/// first try and a retry therefore end in the same decision, and get the same answer. An overdue hold is
/// expired before anything else is done with it.
[[nodiscard]] change::any decide(const command& request, const record& subject, const circumstances& at);

}  // namespace holdfast
