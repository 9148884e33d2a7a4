#include "holdfast/cluster/node.hpp"

#include <algorithm>
#include <future>

#include "holdfast/actors/spawn.hpp"
#include "holdfast/cluster/net/broker_wire.hpp"
#include "holdfast/cluster/net/switchboard.hpp"
#include "holdfast/cluster/node_links.hpp"
#include "holdfast/cluster/storage.hpp"
#include "holdfast/cluster/thread_worker.hpp"
#include "holdfast/persistence/sql/schema.hpp"
#include "holdfast/persistence/sql/sql_ledger.hpp"
#include "holdfast/persistence/sql/sql_lookup.hpp"
#include "holdfast/persistence/sql/sql_reader.hpp"
#include "holdfast/persistence/sql/sql_roster.hpp"
#include "holdfast/persistence/sql/sql_upkeep.hpp"
#include "holdfast/publisher/publisher.hpp"

namespace holdfast {
namespace {

template <class Clock>
class machine_clock final : public wall_clock {
public:
  instant now() const override {
    return instant{std::chrono::floor<millis>(Clock::now().time_since_epoch())};
  }
};

/// PostgreSQL tells the time, and this machine only counts on from there, with a clock that nobody can set.
std::shared_ptr<ledger_clock> clock_for(const settings& options) {
  if (options.ledger)
    return std::make_shared<ledger_clock>(std::make_shared<machine_clock<std::chrono::steady_clock>>());
  return std::make_shared<ledger_clock>(std::make_shared<machine_clock<std::chrono::system_clock>>());
}

member describe(const settings& options, const net::broker_wire* network) {
  member self{.name = options.node, .address = network != nullptr ? to_text(network->address()) : ""};
  if (self.name.empty()) self.name = network != nullptr ? self.address : "holdfast";
  return self;
}

}  // namespace

actor_config::actor_config() {
  // The default policy spins while it is idle. The coordinator and the writer need a thread each.
  set("scheduler.policy", caf::atom("sharing"));
  set("scheduler.max-threads", std::clamp(std::thread::hardware_concurrency() / 2, 2U, 8U));
  // An actor with a long mailbox must let the others have their turn.
  set("scheduler.max-throughput", 4);
}

struct node::parts {
  explicit parts(const settings& options)
      : network(options.cluster ? std::make_unique<net::broker_wire>(*options.cluster, options.peers)
                                : nullptr),
        self(describe(options, network.get())),
        clock(clock_for(options)),
        stored(options, self.name),
        nodes(*stored.beating, *clock, options.peers.lease()) {}

  /// Blocks until the upkeep thread has committed `change`.
  void write(const std::function<void(sql::connection&)>& change) {
    auto task = std::make_shared<std::packaged_task<void()>>([&] {
      sql::transaction turn{*stored.upkeep, sql::transaction::kind::write};
      change(*stored.upkeep);
      turn.commit();
    });
    std::future<void> done = task->get_future();
    keeping_up->post([task] { (*task)(); });
    done.get();
  }

  /// The first to be made, so that a node which cannot listen leaves no trace in the ledger.
  std::unique_ptr<net::broker_wire> network;
  member self;
  std::shared_ptr<ledger_clock> clock;
  storage stored;
  index::shared_index index{stored.folder.index()};
  sql::sql_ledger books{*stored.writing, *clock};
  sql::sql_lookup finder{*stored.looking_up, index};
  sql::sql_lookup indexer{*stored.indexing, index};
  sql::sql_reader reader{*stored.searching, index};
  sql::sql_upkeep upkeep{*stored.upkeep, index, stored.folder.sums()};
  sql::sql_roster nodes;
  std::shared_ptr<thread_worker> writing = std::make_shared<thread_worker>("holdfast-ledger");
  std::shared_ptr<thread_worker> looking_up = std::make_shared<thread_worker>("holdfast-lookup");
  std::shared_ptr<thread_worker> indexing = std::make_shared<thread_worker>("holdfast-index");
  std::shared_ptr<thread_worker> searching = std::make_shared<thread_worker>("holdfast-search");
  std::shared_ptr<thread_worker> keeping_up = std::make_shared<thread_worker>("holdfast-upkeep");
  std::shared_ptr<thread_worker> beating = std::make_shared<thread_worker>("holdfast-roster");
  std::shared_ptr<gauges> figures = std::make_shared<gauges>();
  std::optional<publisher> subscribers;
  std::shared_ptr<thread_worker> mirroring = std::make_shared<thread_worker>("holdfast-mirror");
  std::shared_ptr<node_links> peers;
  node_handle handle;
};

node::node(caf::actor_system& system, settings options) : parts_(std::make_unique<parts>(options)) {
  parts& all = *parts_;
  std::string identity = sql::identity_of(*all.stored.beating);
  all.self.number = all.nodes.join(all.self.name, all.self.address, options.is_alone());
  all.peers = std::make_shared<node_links>(all.self.number, all.network.get());
  all.subscribers.emplace(options,
                          ledger_access{all.self.number, all.clock, all.stored.connect_reader,
                                        std::bind_front(&parts::write, &all)},
                          all.figures->measured.registry());
  auto shared = std::make_shared<context>(context{std::move(options),
                                                  all.self,
                                                  all.clock,
                                                  all.peers,
                                                  {all.books, all.writing},
                                                  {all.finder, all.looking_up},
                                                  {all.indexer, all.indexing},
                                                  {all.reader, all.searching},
                                                  {all.upkeep, all.keeping_up},
                                                  {all.nodes, all.beating},
                                                  {},
                                                  all.figures});
  if (stock_mirror* mirror = all.subscribers->mirror())
    shared->mirroring.emplace(ledger_side<stock_mirror>{*mirror, all.mirroring});
  all.handle = start_actors(system, shared);
  if (all.network) all.network->start(all.self.number, std::move(identity), *all.peers);
}

node::~node() {
  // First, so that whoever takes the subscribers over finds their places.
  parts_->subscribers->stop();
  auto drained = std::make_shared<std::promise<void>>();
  const std::future<void> done = drained->get_future();
  parts_->peers->send(router_on(parts_->peers->here()),
                      drain{[drained = std::move(drained)] { drained->set_value(); }});
  done.wait();
  parts_->peers->close();
  parts_->network.reset();
  for (const auto& thread : {parts_->writing, parts_->looking_up, parts_->indexing, parts_->searching,
                             parts_->keeping_up, parts_->beating, parts_->mirroring})
    thread->stop();
}

void node::check_links(const settings& options) {
  if (options.cluster) net::switchboard::check(*options.cluster, options.peers);
}

void node::renew_certificates(const peer_settings& options) {
  if (parts_->network) parts_->network->renew_certificates(options);
}

const node_handle& node::handle() const {
  return parts_->handle;
}

}  // namespace holdfast
