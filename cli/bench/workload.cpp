#include "holdfast/cli/bench/workload.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace holdfast::bench {

std::uint64_t fresh_seed() {
  std::random_device random;
  return std::uniform_int_distribution<std::uint64_t>{}(random);
}

std::string workload::sku_of(const task& work) const {
  return fmt::format("{}{}", prefix, work.sku);
}

millis workload::ttl() const {
  if (!due_at) return std::chrono::days{1};
  return std::max(std::chrono::ceil<millis>(*due_at - std::chrono::steady_clock::now()), millis{1});
}

task_source::task_source(const workload& load) : load_(load), random_(load.seed) {
  if (!load.is_zipf) return;
  std::vector<double> weights(load.skus);
  std::ranges::generate(weights, [rank = 0.0]() mutable { return 1 / ++rank; });
  zipf_ = {weights.begin(), weights.end()};
}

task task_source::next() {
  const std::int64_t number = dealt_++;
  const std::int64_t sku = load_.first_step == step::receive ? number
                           : load_.is_zipf                   ? zipf_(random_)
                                           : static_cast<std::int64_t>(random_() % load_.skus);
  return {load_.first_step, random_(), sku};
}

std::optional<step> step_after(step done) {
  switch (done) {
    case step::put_in_cart: return step::order;
    case step::order: return step::pay;
    case step::pay: return step::ship;
    default: return std::nullopt;
  }
}

}  // namespace holdfast::bench
