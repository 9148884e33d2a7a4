#pragma once

#include <boost/json/object.hpp>

#include "holdfast/config/endpoint.hpp"
#include "holdfast/domain/values.hpp"

namespace holdfast::bench {

struct bench_options {
  std::string listener = "resp";
  /// With none, the run gets a node of its own.
  std::vector<std::string> urls;
  std::vector<endpoint> resp_listeners;

  std::string choice = "hot";
  std::optional<std::int64_t> skus;
  units stock = 1'000'000'000;
  std::int64_t orders = 500'000;
  bool is_lifecycle = false;
  std::int64_t due_together = 0;

  std::int64_t connections = 64;
  std::optional<std::int64_t> pipeline;
  std::optional<double> rate;
};

/// Stocks some SKUs of its own, sells them, and checks the books. Returns the figures. Throws
/// `std::runtime_error` if anything is off.
[[nodiscard]] boost::json::object run_bench(bench_options options);

}  // namespace holdfast::bench
