#pragma once

#include <filesystem>

#include <sys/types.h>

#include "holdfast/cli/bench/driver.hpp"
#include "holdfast/cli/bench/run.hpp"

namespace holdfast::bench {

inline constexpr units stock_by_default = 1'000'000'000;

/// The nodes that a load runs on.
struct rig {
  bench_options options;
  /// Known only of the run's own node.
  std::optional<pid_t> process;
  std::optional<std::filesystem::path> ledger;

  [[nodiscard]] const std::string& url() const { return options.urls.front(); }
  /// `listener` is resp or http.
  [[nodiscard]] pace pace_on(std::string_view listener) const;

  [[nodiscard]] std::optional<std::int64_t> resident_bytes() const;
  [[nodiscard]] std::optional<std::int64_t> ledger_bytes() const;
};

/// Receives `quantity` of each of `skus` new SKUs, and returns the workload that orders them.
[[nodiscard]] workload stock_up(std::int64_t skus, units quantity, const pace& how);

/// `{p50, p90, p99, p999, max}`. There must be at least one.
[[nodiscard]] boost::json::object percentiles_of(std::vector<float> latencies);

/// The counts, the rate and the latencies of a run of orders.
[[nodiscard]] boost::json::object figures_of(const tally& counted);

/// How long `action` takes, in milliseconds.
[[nodiscard]] float time_ms(const std::function<void()>& action);

}  // namespace holdfast::bench
