#include <thread>

#include <fmt/format.h>

#include "holdfast/cli/bench/loads.hpp"
#include "holdfast/cli/interruption.hpp"
#include "holdfast/cli/sheets/patient_client.hpp"

namespace holdfast::bench {
namespace {

constexpr units holds_by_default = 500;
constexpr std::int64_t waiters_by_default = 1'000'000;
constexpr std::int64_t places_read_max = 1'000;
/// Setting one hold's deadline is one commit.
constexpr millis time_to_set_a_deadline{4};
constexpr std::chrono::minutes hand_on_patience{1};

/// The targets of up to `most` of a workload's reservations, spread evenly.
std::vector<std::string> targets_of(const workload& load, std::int64_t most) {
  const std::int64_t stride = (load.tasks + most - 1) / most;
  std::vector<std::string> targets;
  for (task_source source{load}; source.dealt() < load.tasks;) {
    const task work = source.next();
    if (source.dealt() % stride == 0) targets.push_back(fmt::format("/v1/reservations/{:016x}", work.id));
  }
  return targets;
}

workload batch_of(workload load, step first_step, std::int64_t tasks) {
  load.first_step = first_step;
  load.tasks = tasks;
  load.seed = fresh_seed();
  return load;
}

/// The list's head joins apart from the rest, so that it is known who must be served.
class wait_list_run {
public:
  explicit wait_list_run(const rig& on)
      : on_(on),
        how_(on.pace_on(on.options.listener)),
        node_(on.url()),
        units_(on.options.stock.value_or(holds_by_default)),
        waiters_(on.options.count.value_or(waiters_by_default)),
        holds_(batch_of(stock_up(1, units_, how_), step::keep_in_cart, units_)),
        head_(batch_of(holds_, step::wait, std::min(units_, waiters_))),
        rest_(batch_of(holds_, step::wait, waiters_ - head_.tasks)) {
    how_.rate = on.options.rate;
  }

  boost::json::object run() {
    if (drive(holds_, how_).done != units_)
      throw std::runtime_error{"the first buyers did not get the units"};
    const std::optional<std::int64_t> bytes_before = on_.resident_bytes();
    boost::json::object figures = figures_of(join());
    figures["waiting"] = waiters_;
    if (bytes_before)
      figures["memory_growth_mb"] = (on_.resident_bytes().value() - *bytes_before) / 1'000'000;
    figures["place_ms"] = percentiles_of(read_places());
    figures["seen_ms"] = time_hand_on(set_deadlines());
    figures["handed_on"] = head_.tasks;
    figures["hand_on_ms"] =
        std::chrono::duration<double, std::milli>{last_offer_to_head() - last_deadline_}.count();
    return figures;
  }

private:
  using clock = std::chrono::steady_clock;

  tally join() {
    tally all = drive(head_, how_);
    if (rest_.tasks > 0) {
      const tally more = drive(rest_, how_);
      all.waiting += more.waiting;
      all.retries += more.retries;
      all.took += more.took;
      all.latencies.insert(all.latencies.end(), more.latencies.begin(), more.latencies.end());
    }
    if (all.waiting != waiters_ || waiting() != waiters_) {
      throw std::runtime_error{fmt::format("the books are off: of {} buyers, {} were told to wait, and {} do",
                                           waiters_, all.waiting, waiting())};
    }
    return all;
  }

  std::vector<float> read_places() {
    const bool has_rest = rest_.tasks > 0;
    const std::vector<std::string> targets = targets_of(has_rest ? rest_ : head_, places_read_max);
    std::vector<float> latencies;
    latencies.reserve(targets.size());
    for (const std::string& target : targets) {
      std::int64_t place = 0;
      latencies.push_back(time_ms([&] { place = node_.ask("GET", target).at("place").as_int64(); }));
      if (place > waiters_ || (has_rest && place <= head_.tasks))
        throw std::runtime_error{fmt::format("{} has the wrong place, {}", target, place)};
    }
    return latencies;
  }

  /// Ordering a cart gives it a new deadline, so the list may take any time to fill.
  clock::time_point set_deadlines() {
    const millis lead = units_ * time_to_set_a_deadline + millis{on_.options.due_in_ms.value_or(0)};
    holds_.due_at = clock::now() + lead;
    for (const std::string& target : targets_of(holds_, units_)) {
      cli::interruption::check();
      const boost::json::value ordered =
          node_.ask("POST", target + "/order", fmt::format(R"({{"ttl_ms":{}}})", holds_.ttl().count()));
      last_deadline_ =
          std::max(last_deadline_, parse_time(sheets::text_field(ordered, "expires_at")).value());
    }
    if (on_.options.due_in_ms) fmt::print(stderr, "The holds fall due in {} ms.\n", holds_.ttl().count());
    // On a slow disk, the last of them.
    return std::max(*holds_.due_at, clock::now());
  }

  float time_hand_on(clock::time_point due_at) {
    for (; clock::now() < due_at; std::this_thread::sleep_for(millis{1})) cli::interruption::check();
    for (; waiting() > rest_.tasks; std::this_thread::sleep_for(millis{1})) {
      cli::interruption::check();
      if (clock::now() > due_at + hand_on_patience) throw std::runtime_error{"the units were not handed on"};
    }
    return std::chrono::duration<float, std::milli>{clock::now() - due_at}.count();
  }

  /// By the ledger's clock. A read of the stock also waits for a new writer to load the whole list.
  instant last_offer_to_head() {
    instant latest;
    for (const std::string& target : targets_of(head_, head_.tasks)) {
      const boost::json::value last = node_.ask("GET", target + "/events").at("items").as_array().back();
      if (last.at("cause") != "offer") throw std::runtime_error{fmt::format("{} was passed over", target)};
      latest = std::max(latest, parse_time(sheets::text_field(last, "time")).value());
    }
    return latest;
  }

  units waiting() { return node_.ask("GET", "/v1/stock?sku=" + holds_.sku_of({})).at("waiting").as_int64(); }

  const rig& on_;
  pace how_;
  sheets::patient_client node_;
  units units_;
  std::int64_t waiters_;
  workload holds_;
  workload head_;
  workload rest_;
  instant last_deadline_;
};

}  // namespace

boost::json::object measure_wait_list(const rig& on) {
  return wait_list_run{on}.run();
}

}  // namespace holdfast::bench
