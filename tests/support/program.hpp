#pragma once

#include "holdfast/cli/child_process.hpp"

namespace holdfast::testing {

using cli::child_process;
using cli::wait_until;

struct finished_run {
  int status = 0;
  std::string output;
};

inline finished_run run_to_end(std::vector<std::string> words) {
  child_process program{std::move(words)};
  return {program.wait(), program.output()};
}

/// Runs `holdfast` itself.
inline finished_run run_program(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), HOLDFAST_PROGRAM);
  return run_to_end(std::move(arguments));
}

}  // namespace holdfast::testing
