#include <csignal>

#include <CLI/CLI.hpp>
#include <sqlite3.h>
#include <unistd.h>

#include "simulator/promise.hpp"
#include "simulator/trial.hpp"

namespace holdfast::testing {
namespace {

/// From this many seeds on, a fault, a command, a change or a path that never came is a hole in the
/// simulator.
constexpr std::uint64_t seeds_for_full_coverage = 200;

/// Written beforehand, since a broken invariant aborts.
std::string replay_hint;

void print_replay_hint(int fatal) {
  std::signal(fatal, SIG_DFL);
  static_cast<void>(::write(STDERR_FILENO, replay_hint.data(), replay_hint.size()) < 0);
}

void report(const coverage& seen, std::uint64_t first, std::uint64_t count) {
  fmt::print("Seeds {} to {} kept every promise.\n\nFaults that fired:\n", first, first + count - 1);
  for (std::size_t at = 0; at < fault_names.size(); ++at)
    fmt::print("{:>10}  {}\n", seen.faults.fired.at(at), fault_names.at(at));
  fmt::print("\nAnswers:\n");
  for (const auto& [result, times] : seen.answers) fmt::print("{:>10}  {}\n", times, result);
  fmt::print("\nChanges:\n");
  for (std::size_t at = 0; at < seen.causes.size(); ++at)
    fmt::print("{:>10}  {}\n", seen.causes.at(at), cause_names.text_of(static_cast<cause>(at)));
  fmt::print("\nChanges in which:\n");
  for (std::size_t at = 0; at < seen.paths.size(); ++at)
    fmt::print("{:>10}  {}\n", seen.paths.at(at), model::path_names.at(at));

  replay_hint.clear();
  if (count < seeds_for_full_coverage) return;
  promise(std::ranges::count(seen.faults.fired, 0) == 0, "one kind of fault never fired");
  promise(std::ranges::count(seen.commands, 0) == 0, "one kind of command is missing from random_commands");
  promise(std::ranges::count(seen.causes, 0) == 0, "one kind of change never came");
  promise(std::ranges::count(seen.paths, 0) == 0, "one path through the rules was never taken");
}

const planted_bug& bug_named(std::string_view name) {
  static const planted_bug none;
  const auto found = std::ranges::find(planted_bugs(), name, &planted_bug::name);
  return found != planted_bugs().end() ? *found : none;
}

std::vector<std::string> names_of_bugs() {
  std::vector<std::string> names;
  for (const planted_bug& each : planted_bugs()) names.emplace_back(each.name);
  return names;
}

/// Only the check that the bug was planted for counts. Another may stumble on it first in some seeds.
bool is_caught_in(std::uint64_t seed, const planted_bug& bug) {
  try {
    coverage ignored;
    run_trial(seed, bug, ignored);
    return false;
  } catch (const std::exception& failure) {
    fmt::print("Seed {}: {}\n", seed, failure.what());
    return std::string_view{failure.what()}.find(fmt::format("{}:", bug.caught_as)) != std::string_view::npos;
  }
}

int simulate(int count, char** arguments) {
  CLI::App program{"Runs clusters under random faults, and checks every promise."};
  std::uint64_t seeds = 500;
  std::uint64_t first = 1;
  bool is_traced = false;
  bool is_run_twice = false;
  std::string planted;
  program.add_option("--seeds", seeds, "How many seeds to run")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  program.add_option("--first", first, "The first seed")->capture_default_str();
  program.add_flag("--trace", is_traced, "Print every call, fault and log line");
  program.add_flag("--twice", is_run_twice, "Check that each seed replays exactly");
  program.add_option("--plant", planted, "Plant a bug, and succeed only if a seed catches it")
      ->check(CLI::IsMember(names_of_bugs()));
  CLI11_PARSE(program, count, arguments);

  // Counting its memory takes a lock for each allocation.
  sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  spdlog::set_pattern("%v");
  spdlog::set_level(is_traced ? spdlog::level::debug : spdlog::level::off);
  for (const int fatal : {SIGABRT, SIGSEGV}) std::signal(fatal, print_replay_hint);
  const planted_bug& bug = bug_named(planted);
  try {
    coverage seen;
    for (std::uint64_t seed = first; seed < first + seeds; ++seed) {
      replay_hint =
          fmt::format("Seed {0} failed. Replay it with: scripts/simulate --first {0} --seeds 1 --trace{1}\n",
                      seed, planted.empty() ? "" : " --plant " + planted);
      if (!planted.empty()) {
        if (!is_caught_in(seed, bug)) continue;
        fmt::print("The planted bug {} was caught.\n", planted);
        return EXIT_SUCCESS;
      }
      const std::uint64_t checksum = run_trial(seed, bug, seen);
      promise(!is_run_twice || checksum == run_trial(seed, bug, seen), "the seed does not replay");
    }
    if (!planted.empty()) {
      fmt::print(stderr, "No seed caught the planted bug {}.\n", planted);
      return EXIT_FAILURE;
    }
    report(seen, first, seeds);
    return EXIT_SUCCESS;
  } catch (const std::exception& failure) {
    fmt::print(stderr, "{}\n{}", failure.what(), replay_hint);
    return EXIT_FAILURE;
  }
}

}  // namespace
}  // namespace holdfast::testing

int main(int count, char** arguments) {
  return holdfast::testing::simulate(count, arguments);
}
