#pragma once

#include <boost/json/object.hpp>

#include "holdfast/config/endpoint.hpp"
#include "holdfast/domain/values.hpp"

namespace holdfast::bench {

struct bench_options {
  /// orders, wait-list, cart or availability.
  std::string load = "orders";
  std::string listener = "resp";
  /// With none, the run gets a node of its own.
  std::vector<std::string> urls;
  std::vector<endpoint> resp_listeners;

  std::string choice = "hot";
  std::optional<std::int64_t> skus;
  /// Each load has its own defaults for these two.
  std::optional<units> stock;
  std::optional<std::int64_t> count;
  bool is_lifecycle = false;
  std::int64_t due_together = 0;
  /// How long the holds before a wait-list still last, once their deadline is set.
  std::optional<std::int64_t> due_in_ms;

  std::int64_t connections = 64;
  std::optional<std::int64_t> pipeline;
  std::optional<double> rate;
};

/// Stocks some SKUs of its own, puts the load on them, and checks the books. Returns the figures. Throws
/// `std::runtime_error` if anything is off.
[[nodiscard]] boost::json::object run_bench(bench_options options);

}  // namespace holdfast::bench
