#include "support/simulated_node.hpp"

#include <limits>
#include <random>

#include "holdfast/actors/spawn.hpp"
#include "holdfast/base/ensure.hpp"
#include "holdfast/cli/temporary_folder.hpp"
#include "holdfast/cluster/storage.hpp"
#include "holdfast/persistence/sql/sql_reader.hpp"
#include "holdfast/persistence/sql/sql_roster.hpp"
#include "holdfast/persistence/sql/sql_upkeep.hpp"
#include "holdfast/persistence/sqlite/ledger_file.hpp"
#include "holdfast/testing/stepped_system.hpp"
#include "support/faulty_parts.hpp"

namespace holdfast::testing {
namespace {

constexpr millis tick{5};
constexpr millis answer_wait_max{30'000};

/// All that a crash destroys.
struct incarnation : stepped_system {
  incarnation(simulated_node& test, const settings& options, const std::shared_ptr<manual_clock>& clock)
      : stored(options, "test"),
        roster_clock(clock),
        books(test, *stored.writing, *clock),
        finder(test, *stored.looking_up, index),
        nodes(*stored.beating, roster_clock, options.peers.lease()),
        peers(std::make_shared<lossy_links>(test, nodes.join("test", "", true))),
        handle(start_actors(system, std::make_shared<context>(context{options,
                                                                      {peers->here(), "test"},
                                                                      clock,
                                                                      peers,
                                                                      {books, writer},
                                                                      {finder, reading},
                                                                      {finder, background},
                                                                      {reader, background},
                                                                      {upkeep, background},
                                                                      {nodes, writer}}))) {}

  incarnation(const incarnation&) = delete;
  incarnation& operator=(const incarnation&) = delete;

  ~incarnation() {
    peers->close();
    caf::anon_send_exit(sink, caf::exit_reason::user_shutdown);
    scheduler.run();
    writer->tasks.clear();
    reading->tasks.clear();
    background->tasks.clear();
  }

  storage stored;
  ledger_clock roster_clock;
  /// Short runs, so that a small test reaches the stored index too.
  index::shared_index index{stored.folder.index(), 64};
  failing_ledger books;
  forgetful_lookup finder;
  sql::sql_reader reader{*stored.searching, index};
  sql::sql_upkeep upkeep{*stored.upkeep, index, stored.folder.sums()};
  sql::sql_roster nodes;
  std::shared_ptr<manual_worker> writer = std::make_shared<manual_worker>();
  std::shared_ptr<manual_worker> reading = std::make_shared<manual_worker>();
  std::shared_ptr<manual_worker> background = std::make_shared<manual_worker>();
  std::shared_ptr<lossy_links> peers;
  node_handle handle;
  answer_sink sink;
};

}  // namespace

struct simulated_node::world {
  void start(simulated_node& test) {
    node.emplace(test, options, clock);
    is_listening = true;
    node->sink = spawn_sink(node->system, [this](answer_batch& batch) {
      for (tagged_answer& each : batch.items) {
        if (!is_listening) return;
        ensure(!answers.at(each.tag), "a command is answered once");
        answers[each.tag] = std::move(each.reply);
      }
    });
  }

  void stop() {
    is_listening = false;
    node.reset();
  }

  bool run_one(const faults& stalls) {
    const std::deque<caf::resumable*>& actors = node->scheduler.jobs;
    std::vector<manual_worker*> workers;
    if (!stalls.is_background_stalled && !node->background->tasks.empty())
      workers.push_back(node->background.get());
    if (!stalls.is_ledger_stalled && !node->writer->tasks.empty()) workers.push_back(node->writer.get());
    if (!node->reading->tasks.empty()) workers.push_back(node->reading.get());
    if (actors.empty() && workers.empty()) return false;

    const std::size_t choice = random() % (actors.size() + workers.size());
    if (choice < actors.size()) {
      node->run_actor(choice);
    } else {
      workers[choice - actors.size()]->run_one();
    }
    return true;
  }

  void kill(any_address victim) {
    const caf::strong_actor_ptr actor = node->peers->actors().actor_at(victim.actor);
    if (actor) caf::anon_send_exit(actor, caf::exit_reason::kill);
  }

  cli::temporary_folder folder;
  settings options;
  std::mt19937_64 random;
  std::shared_ptr<manual_clock> clock = std::make_shared<manual_clock>();
  std::vector<std::optional<answer>> answers;
  int rushed = 0;
  bool is_listening = false;
  std::optional<incarnation> node;
};

simulated_node::simulated_node(settings options, std::uint64_t seed) : world_(std::make_unique<world>()) {
  world_->options = std::move(options);
  world_->options.data = world_->folder.path();
  world_->random.seed(seed);
  world_->start(*this);
  settle();
}

simulated_node::~simulated_node() {
  world_->stop();
}

answer simulated_node::operator()(command request) {
  return await(send(std::move(request)));
}

simulated_node::ticket simulated_node::send(command request, request_options wishes) {
  const ticket sent = world_->answers.size();
  world_->answers.emplace_back();
  caf::anon_send(world_->node->handle, submission{world_->node->sink, {{sent, std::move(request), wishes}}});
  return sent;
}

bool simulated_node::is_answered(ticket sent) const {
  return world_->answers.at(sent).has_value();
}

answer simulated_node::await(ticket sent) {
  const instant give_up_at = now() + answer_wait_max;
  for (settle(); !is_answered(sent); wait(tick)) {
    if (now() >= give_up_at) throw std::runtime_error{"a command was never answered"};
  }
  return world_->answers[sent].value();
}

std::vector<simulated_node::ticket> simulated_node::rush(const sku_name& sku, int count) {
  std::vector<ticket> sent(count);
  std::ranges::generate(sent, [&] { return send(buy(fmt::format("rush-{}", ++world_->rushed), sku)); });
  return sent;
}

outcomes simulated_node::tally(const std::vector<ticket>& sent) {
  outcomes counts;
  for (const ticket each : sent) ++counts[outcome(await(each))];
  return counts;
}

void simulated_node::step(std::size_t count) {
  while (count > 0 && world_->run_one(planned)) --count;
}

void simulated_node::settle() {
  step(std::numeric_limits<std::size_t>::max());
}

void simulated_node::wait(millis duration) {
  settle();
  for (const instant end = now() + duration; now() < end; settle()) {
    const millis passing = std::min(tick, end - now());
    world_->clock->time += passing;
    world_->node->scheduler.advance_time(passing);
  }
}

void simulated_node::crash_and_restart(millis downtime) {
  world_->stop();
  world_->clock->time += downtime;
  world_->start(*this);
}

void simulated_node::kill_bucket() {
  world_->kill(world_->node->peers->last_dealt_bucket);
}

void simulated_node::kill_quota_manager() {
  world_->kill(quota_manager_on(world_->node->peers->here()));
}

void simulated_node::plant_drift(units count) {
  lossy_links& peers = *world_->node->peers;
  peers.send(bucket_at(peers.last_dealt_bucket), restock{{{0, count}}, true});
  settle();
}

stock_figures simulated_node::stock(const sku_name& sku) {
  return figures((*this)(read_stock{sku}));
}

std::int64_t simulated_node::buckets() {
  return std::get<node_status>((*this)(read_status{})).buckets;
}

instant simulated_node::now() const {
  return world_->clock->time;
}

std::filesystem::path simulated_node::ledger_file() const {
  return world_->node->stored.folder.ledger();
}

std::vector<std::string> simulated_node::audit() const {
  return sqlite::audit(ledger_file()).faults;
}

}  // namespace holdfast::testing
