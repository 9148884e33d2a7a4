#pragma once

#include <set>

#include "simulator/exchange.hpp"
#include "support/random_commands.hpp"

namespace holdfast::testing {

/// What the callers send: random commands, with the options, keys, repeats and mistakes of real callers.
class workload {
public:
  explicit workload(std::uint64_t seed) : mix_(seed) {}

  /// Most have one command. The others have several, often on one id.
  [[nodiscard]] std::vector<request_with_options> next_submission(instant now);

private:
  [[nodiscard]] bool one_in(std::int64_t count) { return mix_.below(count) == 0; }
  [[nodiscard]] auto any_of(const auto& choices) { return choices[mix_.below(std::ssize(choices))]; }

  [[nodiscard]] command next_command(instant now);
  [[nodiscard]] command step_on(const reservation_id& id);
  [[nodiscard]] command sale_command(instant now);
  [[nodiscard]] command narrow_query();
  [[nodiscard]] command altered(command request, instant now);
  void alter_lines(std::vector<request_line>& lines);
  [[nodiscard]] bool needs_key(const command& request);
  [[nodiscard]] request_with_options with_options(command request);

  random_commands mix_;
  std::vector<command> earlier_;
  std::vector<reserve> reservations_;
  std::set<std::string> reserved_without_key_;
  std::set<std::string> stepped_without_key_;
  std::int64_t keys_ = 0;
  std::int64_t steps_ = 0;
};

}  // namespace holdfast::testing
