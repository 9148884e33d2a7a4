#pragma once

#include <string_view>
#include <utility>

#include "holdfast/domain/journal/batch_entry.hpp"
#include "holdfast/domain/reservations/hold_defaults.hpp"
#include "holdfast/domain/reservations/kit_lines.hpp"

// What the rules for a reservation's commands have in common.

namespace holdfast {

/// All that a rule may go by, besides the command and the record.
struct circumstances {
  instant now;
  const hold_defaults& defaults;
  const principal* by = nullptr;
  kit_beliefs& kits;
};

[[nodiscard]] inline change::any unchanged() {
  return change::confirm{};
}

template <class... Arguments>
[[nodiscard]] change::any refuse(problem_code code, fmt::format_string<Arguments...> detail,
                                 Arguments&&... arguments) {
  return change::confirm{refusal(code, detail, std::forward<Arguments>(arguments)...)};
}

/// The reservation if its units are the caller's, and otherwise the refusal that says why not.
[[nodiscard]] change::any as_it_stands(const reservation& hold);

/// `wrong_state`, unless the reservation has no units.
[[nodiscard]] change::any refuse_in_state(const reservation& hold, std::string_view rule);

/// The reservation without what it holds, as a `take` needs it.
[[nodiscard]] reservation heading_of(const reservation& hold);

/// Adds lines, whose SKUs stand together, to what a `take` requests.
void request_lines(change::take& take, const std::vector<request_line>& lines);

/// Makes the take of a reservation that is to hold exactly `wanted`, and nothing of what it held before.
[[nodiscard]] change::any take_afresh(change::take&& take, const stocked_lines& wanted);

/// Refuses a take that would have to look for too many SKUs in too many warehouses.
[[nodiscard]] change::any unless_too_wide(change::take&& take);

}  // namespace holdfast
