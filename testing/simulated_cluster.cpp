#include "holdfast/testing/simulated_cluster.hpp"

#include "holdfast/persistence/sql/audit.hpp"
#include "holdfast/testing/simulation.hpp"

namespace holdfast::testing {
namespace {

constexpr millis wait_max = 1min;
constexpr millis retry_pause = 20ms;

/// The letters that they are named by.
constexpr std::size_t nodes_max = 26;

bool asks_for_retry(const answer& reply) {
  const auto* refused = std::get_if<problem>(&reply);
  return refused != nullptr &&
         (refused->code == problem_code::busy || refused->code == problem_code::unknown_outcome);
}

/// A base, so that it is there before the simulation.
struct fate {
  timeline time;
  fault_counts faults;
};

}  // namespace

struct simulated_cluster::parts final : fate, simulation {
  struct call {
    std::size_t slot = 0;
    node_number taker = node_number::none;
    std::optional<answer> reply;
  };

  parts(std::size_t nodes, std::uint64_t seed, settings options)
      : fate{timeline{seed}}, simulation(time, faults, std::move(options), nodes) {}

  void on_answer(tagged_answer& answered) override { calls[answered.tag].reply = std::move(answered.reply); }

  machine& living(std::size_t slot) {
    if (node(slot) == nullptr) throw std::logic_error{fmt::format("node {} is down", slot)};
    return *node(slot);
  }

  std::vector<call> calls;
  std::size_t turn = 0;
};

simulated_cluster::simulated_cluster(std::size_t nodes, std::uint64_t seed, settings options) {
  if (nodes == 0 || nodes > nodes_max)
    throw std::invalid_argument{fmt::format("a cluster has 1 to {} nodes", nodes_max)};
  parts_ = std::make_unique<parts>(nodes, seed, std::move(options));
  for (std::size_t node = 0; node < nodes; ++node) start(node);
  const auto has_settled = [&](std::size_t node) {
    const auto status = std::get<node_status>(await(send(node, read_status{})).value());
    const auto is_worker = [](const member_status& each) { return each.partitions > 0; };
    return status.ready && std::cmp_equal(std::ranges::count_if(status.nodes, is_worker), nodes);
  };
  for (std::size_t node = 0; node < nodes; ++node) {
    for (; !has_settled(node); run_for(retry_pause)) {
      if (now() > opening_time + wait_max)
        throw std::runtime_error{"the nodes did not come to share the partitions"};
    }
  }
}

simulated_cluster::~simulated_cluster() = default;

simulated_cluster::ticket simulated_cluster::send(std::size_t node, command request, request_options wishes) {
  const ticket sent = parts_->calls.size();
  machine* taker = parts_->node(node);
  parts_->calls.push_back({node, taker != nullptr ? taker->number() : node_number::none});
  if (taker != nullptr) taker->submit({sent, std::move(request), std::move(wishes)});
  return sent;
}

std::optional<answer> simulated_cluster::await(ticket sent) {
  const parts::call& awaited = parts_->calls.at(sent);
  parts_->run_until(
      [&] {
        return awaited.reply || !is_running(awaited.slot) ||
               parts_->node(awaited.slot)->number() != awaited.taker;
      },
      wait_max);
  return awaited.reply;
}

answer simulated_cluster::insist(const command& request) {
  for (const instant give_up_at = now() + wait_max; now() < give_up_at; run_for(retry_pause)) {
    std::optional<answer> reply = await(send(parts_->turn++ % parts_->slots(), request));
    if (reply && !asks_for_retry(*reply)) return std::move(*reply);
  }
  throw std::runtime_error{"no node gave a clear answer within a minute"};
}

void simulated_cluster::run_for(millis duration) {
  parts_->run_for(duration);
}

instant simulated_cluster::now() const {
  return parts_->time.now;
}

void simulated_cluster::kill(std::size_t node) {
  parts_->living(node).plug().close_all();
  cut_power(node);
}

void simulated_cluster::cut_power(std::size_t node) {
  parts_->cut_power(parts_->living(node));
}

void simulated_cluster::stop(std::size_t node) {
  parts_->living(node).shut_down();
  if (!parts_->run_until([&] { return !is_running(node); }, wait_max)) kill(node);
}

void simulated_cluster::freeze(std::size_t node, millis duration) {
  parts_->living(node).freeze(duration);
}

void simulated_cluster::cut_off(std::size_t node, millis duration) {
  machine& victim = parts_->living(node);
  for (machine* other : parts_->running()) {
    if (other == &victim) continue;
    victim.stop_hearing(*other, duration);
    other->stop_hearing(victim, duration);
  }
}

void simulated_cluster::kill_after_next_commit(std::size_t node) {
  parts_->living(node).die_after_next_verdict();
}

void simulated_cluster::start(std::size_t node) {
  parts_->start(node);
}

bool simulated_cluster::is_running(std::size_t node) const {
  return parts_->node(node) != nullptr;
}

std::vector<std::string> simulated_cluster::audit() {
  return sql::audit(parts_->database()).faults;
}

}  // namespace holdfast::testing
