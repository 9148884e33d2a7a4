#include "holdfast/cluster/node.hpp"

#include <algorithm>
#include <future>

#include "holdfast/actors/spawn.hpp"
#include "holdfast/cluster/local_links.hpp"
#include "holdfast/cluster/thread_worker.hpp"
#include "holdfast/persistence/sqlite/data_folder.hpp"
#include "holdfast/persistence/sqlite/sqlite_ledger.hpp"
#include "holdfast/persistence/sqlite/sqlite_reader.hpp"

namespace holdfast {
namespace {

class system_clock final : public wall_clock {
public:
  instant now() const override { return std::chrono::floor<millis>(std::chrono::system_clock::now()); }
};

}  // namespace

actor_config::actor_config() {
  // The default policy spins while it is idle. Half of the cores are left to the ledger's threads and the
  // doors.
  set("scheduler.policy", caf::atom("sharing"));
  set("scheduler.max-threads", std::clamp(std::thread::hardware_concurrency() / 2, 1U, 8U));
  // An actor with a long mailbox must let the others have their turn.
  set("scheduler.max-throughput", 256);
}

struct node::parts {
  explicit parts(const settings& options)
      : folder(options.data),
        books(folder.ledger(), *clock, options.priorities),
        reader(folder.ledger(), folder.index()) {}

  std::shared_ptr<system_clock> clock = std::make_shared<system_clock>();
  sqlite::data_folder folder;
  sqlite::sqlite_ledger books;
  /// Closed before the writer, which then folds the log into the file as the last to leave.
  sqlite::sqlite_reader reader;
  std::shared_ptr<thread_worker> writing = std::make_shared<thread_worker>("holdfast-ledger");
  std::shared_ptr<thread_worker> reading = std::make_shared<thread_worker>("holdfast-index");
  std::shared_ptr<local_links> peers = std::make_shared<local_links>();
  node_handle handle;
};

node::node(caf::actor_system& system, settings options) : parts_(std::make_unique<parts>(options)) {
  parts_->handle = start_actors(
      system, std::make_shared<context>(std::move(options), parts_->clock, parts_->peers,
                                        ledger_lane<ledger>{parts_->books, parts_->writing},
                                        ledger_lane<ledger_reader>{parts_->reader, parts_->reading}));
}

node::~node() {
  auto drained = std::make_shared<std::promise<void>>();
  const std::future<void> done = drained->get_future();
  parts_->peers->send(reception_on(parts_->peers->here()),
                      drain{[drained = std::move(drained)] { drained->set_value(); }});
  done.wait();
  parts_->peers->close();
  parts_->writing->stop();
  parts_->reading->stop();
}

const node_handle& node::handle() const {
  return parts_->handle;
}

}  // namespace holdfast
