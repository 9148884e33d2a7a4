#pragma once

#include "holdfast/domain/commands/answers.hpp"
#include "holdfast/persistence/membership.hpp"

namespace holdfast::testing {

/// A command, and how its caller wants it handled.
struct request_with_options {
  command request;
  request_options wishes;
};

/// One sending of a command, as its caller saw it.
struct exchange {
  request_with_options sent;
  node_number node{};
  instant sent_at;
  instant answered_at;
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

}  // namespace holdfast::testing
