#pragma once

#include <deque>

#include "holdfast/persistence/membership.hpp"
#include "simulator/model.hpp"

namespace holdfast::testing {

/// One attempt at a command, as its caller saw it.
struct exchange {
  command request;
  node_number node{};
  moment sent = 0;
  moment answered = 0;
  std::optional<answer> reply;

  [[nodiscard]] bool is_refused(problem_code code) const {
    const auto* refused = reply ? std::get_if<problem>(&*reply) : nullptr;
    return refused != nullptr && refused->code == code;
  }

  /// Whether the caller has no reason to try again.
  [[nodiscard]] bool is_settled() const {
    return reply && !is_refused(problem_code::busy) && !is_refused(problem_code::unknown_outcome);
  }
};

// Both throw `broken_promise`.

/// An answer must have been true at some moment between the request and itself.
void check_answer(const model& shop, const exchange& call);

/// Every change must have been asked for, by an attempt that was not told that it had changed nothing.
void check_causes(const model& shop, const std::deque<exchange>& calls);

}  // namespace holdfast::testing
