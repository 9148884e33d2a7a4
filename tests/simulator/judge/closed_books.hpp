#pragma once

#include <set>

#include "simulator/judge/attempt.hpp"

namespace holdfast::testing {

/// What archiving has done so far.
struct closed_books {
  closing closed;
  /// The journal up to here has left the ledger.
  position archived = 0;
  /// The reservations that had ended when the books were closed, and the calls that had been made.
  std::set<std::string> subjects;

  [[nodiscard]] bool has_reservation(const reservation_id& id) const;

  /// As the model rules, but nothing is done under an archived id, or dated back into the closed time.
  [[nodiscard]] model::ruling rule_on(const model::situation& at, const command& request) const;
};

/// Given the whole history so far. Throws `broken_promise` if the closing reaches too far.
[[nodiscard]] std::set<std::string> subjects_ended_by(const closing& closed, std::span<const event> events,
                                                      std::span<const movement> movements);

}  // namespace holdfast::testing
