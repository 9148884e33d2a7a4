#pragma once

#include "support/random_commands.hpp"

namespace holdfast::testing {

/// Commands that are submitted together, a little after the step before.
struct story_step {
  std::vector<command> requests;
  millis pause{25};
};

/// Commands that must come in a certain order to reach a rule, which chance alone would seldom do. They do
/// not wait for answers, so faults and other callers still come between.
using story = std::vector<story_step>;

/// Empty if the one that is drawn is not of the mix's themes.
[[nodiscard]] story draw_story(random_commands& mix, instant now);

}  // namespace holdfast::testing
