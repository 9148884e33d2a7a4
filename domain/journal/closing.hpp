#pragma once

#include <optional>
#include <string_view>

#include "holdfast/domain/problem.hpp"

namespace holdfast {

/// How far the books are closed. Whatever had ended by then never changes again, so it can leave the ledger.
struct closing {
  /// The end of a commit, or 0.
  position until = 0;
  /// All up to `until` was entered, and happened, before this. Absent while nothing is closed.
  std::optional<instant> before;

  /// Refuses to date anything back into the closed time. `field` is what the caller called it.
  [[nodiscard]] std::optional<problem> check_open(std::string_view field,
                                                  const std::optional<instant>& time) const {
    if (!time || time >= before) return std::nullopt;
    return refusal(problem_code::invalid, "{} is before {}, up to which the history is archived", field,
                   format_time(*before));
  }

  friend bool operator==(const closing&, const closing&) = default;
};

[[nodiscard]] inline problem archived_id() {
  return {problem_code::archived, "this id was used, and its history has been archived"};
}

}  // namespace holdfast
