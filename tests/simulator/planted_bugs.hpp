#pragma once

#include <functional>
#include <span>

#include "holdfast/messages/client.hpp"
#include "simulator/ledger_feed.hpp"

namespace holdfast::testing {

/// Makes a sound product look faulty from outside, to show that the simulator would notice. It alters what
/// passes between the nodes and the rest of the simulator.
struct planted_bug {
  std::string_view name;
  /// The kind of broken promise that must find it.
  std::string_view caught_as;

  /// For a bug that the answers would give away before it does its harm.
  bool hides_answers = false;

  // Each may be empty.
  std::function<void(std::vector<tagged_command>&)> alter_submission;
  std::function<void(answer&)> alter_answer;
  std::function<void(observed_commit&)> alter_commit;
  std::function<void(caf::message&)> alter_message;
  /// After every confirmed commit.
  std::function<void(sql::connection&)> alter_ledger;
};

[[nodiscard]] std::span<const planted_bug> planted_bugs();

}  // namespace holdfast::testing
