#pragma once

#include <map>

#include "holdfast/testing/fault.hpp"
#include "simulator/model/path.hpp"
#include "simulator/planted_bugs.hpp"

namespace holdfast::testing {

/// What the runs so far have been through.
struct coverage {
  fault_counts faults;
  std::array<std::int64_t, std::variant_size_v<command>> commands{};
  std::map<std::string, std::int64_t> answers;
  std::array<std::int64_t, static_cast<std::size_t>(cause::undefine) + 1> causes{};
  model::path_counts paths{};
};

/// One run: a sale under faults, then calm, then the checks. Throws `broken_promise`. Returns a checksum of
/// all that happened.
std::uint64_t run_trial(std::uint64_t seed, const planted_bug& bug, coverage& seen);

}  // namespace holdfast::testing
