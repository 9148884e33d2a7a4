#pragma once

#include "simulator/model/ruling.hpp"

namespace holdfast::testing::model {

// What the steps that name some of a reservation's units have in common.

/// A figure for each line of a reservation.
using line_figures = std::vector<units>;

[[nodiscard]] line_figures figures_of(const booking& hold, const auto& figure) {
  line_figures found;
  found.reserve(hold.lines.size());
  for (const booking_line& line : hold.lines) found.push_back(std::invoke(figure, line));
  return found;
}

/// How the lines of a request fall on the lines of a reservation.
struct selection {
  /// The units that are meant, and those of them that are meant by name.
  line_figures drawn;
  line_figures named;
  /// What the reservation does not have.
  line_sums missing;
};

/// Lines that name a warehouse come first. The others go through the reservation's lines in order, once for
/// each of `limits`, up to that many units of each. The last is all that there is.
[[nodiscard]] selection select_units(const booking& hold, const line_sums& lines,
                                     const std::vector<line_figures>& limits);

/// The lines of a step, with the kits taken apart.
[[nodiscard]] line_sums stocked_lines_of(const situation& at, const booking& hold, const step_lines& part);

/// The refusal of a step that names more than there is.
[[nodiscard]] ruling refused_as_too_many(const situation& at, const selection& part);

/// Whether a caller's time is too far ahead to be believed.
[[nodiscard]] bool is_too_far_ahead(const std::optional<instant>& time, instant now);

/// Leaves a step to `rule` unless its id has been used. `rule` is given the reservation with the step noted.
[[nodiscard]] ruling once_for_id(booking hold, const std::optional<step_lines>& part, step_terms terms,
                                 const std::function<ruling(const booking&)>& rule);

void drop_held(booking_line& line, units quantity);

/// Once nothing is held, the reservation is shipped or cancelled.
void store_or_end(draft& change, booking hold);

}  // namespace holdfast::testing::model
