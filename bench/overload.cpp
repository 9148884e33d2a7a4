// Offers an embedded node more orders than it can take, at fixed rates, and reports how many still succeed.
//
//     bench_overload [SECONDS_PER_RUN]
//
// It uses the handle because neither listener lets a client outrun the node: each reads no faster than it
// answers.

#include <algorithm>
#include <array>
#include <atomic>
#include <fstream>
#include <random>
#include <thread>

#include <spdlog/spdlog.h>

#include "holdfast/base/numbers.hpp"
#include "holdfast/cli/temporary_folder.hpp"
#include "holdfast/cluster/node.hpp"
#include "holdfast/config/load.hpp"

namespace holdfast {
namespace {

using std::chrono::steady_clock;
using seconds = std::chrono::duration<double>;

constexpr std::int64_t orders_per_submission = 256;
constexpr std::int64_t closed_loop_in_flight = 8'192;
constexpr int rounds = 5;

struct tally {
  std::atomic<std::int64_t> sold{0};
  std::atomic<std::int64_t> answered{0};
  std::atomic<std::int64_t> longest_wait_ns{0};
};

struct result {
  double offered = 0;
  double sold = 0;
  double busy = 0;
  double longest_wait_ms = 0;
};

/// The tag of each order is the time at which it was sent.
answer_sink spawn_counter(caf::actor_system& system, const std::shared_ptr<tally>& counts) {
  return spawn_sink(system, [counts](const answer_batch& answers) {
    const std::int64_t now = steady_clock::now().time_since_epoch().count();
    std::int64_t longest = counts->longest_wait_ns;
    for (const tagged_answer& each : answers.items) {
      longest = std::max(longest, now - static_cast<std::int64_t>(each.tag));
    }
    counts->longest_wait_ns = longest;
    counts->sold += std::ranges::count_if(
        answers.items, [](const tagged_answer& each) { return std::holds_alternative<receipt>(each.reply); });
    counts->answered += std::ssize(answers.items);
  });
}

/// The load shares the machine with the node, so it is made as cheaply as it can be.
std::vector<tagged_command> make_orders(std::mt19937_64& random, steady_clock::time_point now) {
  std::vector<tagged_command> orders(orders_per_submission);
  for (tagged_command& each : orders) {
    std::array<char, 16> id{};
    const char* end = std::to_chars(id.begin(), id.end(), random(), 32).ptr;
    each.tag = now.time_since_epoch().count();
    auto& order = std::get<reserve>(each.request);
    order.id = std::string_view{id.data(), end};
    order.lines.push_back({"HOT", 1});
  }
  return orders;
}

/// At `rate` orders a second or, without one, as fast as they are answered.
result run(std::optional<double> rate, seconds length) {
  const cli::temporary_folder folder;
  actor_config config;
  caf::actor_system system{config};
  const node shop{system, load_settings({.variable = std::getenv, .flags = {{"data", folder.path()}}})};
  caf::make_function_view(shop.handle())(command{adjust{"opening", "HOT", quantity_max}});

  const auto counts = std::make_shared<tally>();
  const answer_sink sink = spawn_counter(system, counts);
  std::mt19937_64 random{std::random_device{}()};
  std::int64_t sent = 0;
  const auto began = steady_clock::now();
  for (auto now = began; now - began < length; now = steady_clock::now()) {
    const bool is_due = rate ? static_cast<double>(sent) < *rate * seconds{now - began}.count()
                             : sent - counts->answered < closed_loop_in_flight;
    if (!is_due) {
      std::this_thread::sleep_for(millis{1});
      continue;
    }
    caf::anon_send(shop.handle(), submission{sink, make_orders(random, now)});
    sent += orders_per_submission;
  }
  const auto per_second = [&](std::int64_t count) { return static_cast<double>(count) / length.count(); };
  const std::int64_t sold = counts->sold;
  return {per_second(sent), per_second(sold), per_second(counts->answered - sold),
          static_cast<double>(counts->longest_wait_ns) / 1e6};
}

result median(std::vector<result> results) {
  std::ranges::sort(results, {}, &result::sold);
  return results[results.size() / 2];
}

void print_row(std::string_view load, const result& figures, double peak) {
  fmt::print("| {} | {:.0f} | {:.0f} | {:.0f}% | {:.0f} | {:.0f} ms |\n", load, figures.offered, figures.sold,
             100 * figures.sold / peak, figures.busy, figures.longest_wait_ms);
  std::fflush(stdout);
}

void print_peak_memory() {
  std::ifstream status{"/proc/self/status"};
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("VmHWM:")) fmt::print("\nPeak memory:{}\n", line.substr(line.find(' ')));
  }
}

}  // namespace
}  // namespace holdfast

int main(int count, char** arguments) {
  using namespace holdfast;
  spdlog::set_level(spdlog::level::warn);
  const seconds length{count > 1 ? parse_number<double>(arguments[1]).value_or(0) : 8};
  if (length <= seconds::zero()) {
    std::fputs("usage: bench_overload [SECONDS_PER_RUN]\n", stderr);
    return EXIT_FAILURE;
  }
  fmt::print(
      "| Load | Offered/s | Sold/s | Of the peak | Busy/s | Longest wait |\n|---|---|---|---|---|---|\n");
  // The loads take turns, so that a slow spell of the machine does not fall on one of them.
  std::vector<result> closed;
  std::vector<result> tripled;
  for (int round = 0; round < rounds; ++round) {
    closed.push_back(run(std::nullopt, length));
    tripled.push_back(run(3 * closed.back().sold, length));
  }
  print_row("All that it can take", median(closed), median(closed).sold);
  print_row("Three times that", median(tripled), median(closed).sold);
  print_peak_memory();
}
