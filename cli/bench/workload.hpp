#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <string>

#include "holdfast/domain/values.hpp"

namespace holdfast::bench {

/// `put_in_cart` goes on to the shipment, and `keep_in_cart` does not.
enum class step : std::uint8_t {
  receive,
  reserve,
  put_in_cart,
  order,
  pay,
  ship,
  keep_in_cart,
  wait,
  read_page
};

inline constexpr std::int64_t skus_per_page = 50;

/// One request of one order, or of one SKU's receipt.
struct task {
  step now = step::reserve;
  std::uint64_t id = 0;
  std::int64_t sku = 0;
};

[[nodiscard]] std::uint64_t fresh_seed();

/// What to send, in either dialect.
struct workload {
  /// Every SKU starts with it, so that runs on one node keep apart.
  std::string prefix;
  step first_step = step::reserve;
  std::int64_t tasks = 0;
  std::int64_t skus = 1;
  bool is_zipf = false;
  /// For a receipt.
  units quantity = 0;
  /// Makes all holds end together. Otherwise they outlast the run.
  std::optional<std::chrono::steady_clock::time_point> due_at;
  /// Workloads with the same seed deal the same ids.
  std::uint64_t seed = fresh_seed();

  [[nodiscard]] std::string sku_of(const task& work) const;
  [[nodiscard]] millis ttl() const;
};

/// Deals a workload's tasks out. Ids are random, which is the hard case for an index.
class task_source {
public:
  explicit task_source(const workload& load);

  [[nodiscard]] std::int64_t dealt() const { return dealt_; }
  [[nodiscard]] task next();

private:
  const workload& load_;
  std::mt19937_64 random_;
  std::discrete_distribution<std::int64_t> zipf_;
  std::int64_t dealt_ = 0;
};

/// What follows a step that has succeeded, if anything.
[[nodiscard]] std::optional<step> step_after(step done);

}  // namespace holdfast::bench
