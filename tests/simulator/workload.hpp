#pragma once

#include <set>

#include "simulator/exchange.hpp"
#include "simulator/stories.hpp"

namespace holdfast::testing {

/// What the callers send: random commands, with the options, keys, repeats and mistakes of real callers.
class workload {
public:
  workload(std::uint64_t seed, themes chosen) : mix_(seed, chosen) {}

  /// What sets the shop up, in order.
  [[nodiscard]] std::vector<command> opening();

  /// Most have one command. The others have several, often on one id.
  [[nodiscard]] std::vector<request_with_options> next_submission(instant now);

  [[nodiscard]] story next_story(instant now) { return draw_story(mix_, now); }
  [[nodiscard]] std::vector<request_with_options> as_submission(std::vector<command> requests);

private:
  /// A `reserve` or a `put_cart` that has lines.
  struct asked_for {
    reservation_id id;
    std::vector<request_line> lines;
    command request;
  };

  [[nodiscard]] bool one_in(std::int64_t count) { return mix_.one_in(count); }
  [[nodiscard]] auto any_of(const auto& choices) { return mix_.any_of(choices); }

  [[nodiscard]] command next_command(instant now);
  [[nodiscard]] command step_on(const asked_for& made, instant now);
  [[nodiscard]] command sale_command(instant now);
  [[nodiscard]] command narrow_query();
  [[nodiscard]] command altered(command request, instant now);
  void alter_lines(std::vector<request_line>& lines);
  [[nodiscard]] bool needs_key(const command& request);
  [[nodiscard]] request_with_options with_options(command request);

  random_commands mix_;
  std::vector<command> earlier_;
  std::vector<asked_for> reservations_;
  std::set<std::string> reserved_without_key_;
  std::set<std::string> stepped_without_key_;
  std::int64_t keys_ = 0;
  std::int64_t steps_ = 0;
};

}  // namespace holdfast::testing
