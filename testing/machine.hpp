#pragma once

#include <caf/scheduler/test_coordinator.hpp>

#include "holdfast/cluster/node_links.hpp"
#include "holdfast/config/settings.hpp"
#include "holdfast/persistence/sql/sql_ledger.hpp"
#include "holdfast/persistence/sql/sql_lookup.hpp"
#include "holdfast/persistence/sql/sql_reader.hpp"
#include "holdfast/persistence/sql/sql_roster.hpp"
#include "holdfast/persistence/sql/sql_upkeep.hpp"
#include "holdfast/testing/flaky_connection.hpp"
#include "holdfast/testing/simulated_wire.hpp"
#include "holdfast/testing/stepped_system.hpp"
#include "holdfast/testing/watched_links.hpp"

namespace holdfast::testing {

/// What the machines of one run share.
struct surroundings {
  timeline& time;
  network& net;
  sql::connection& database;
  standby& replica;
  fault_counts& faults;
  std::function<void()> on_commit;
  std::function<void(tagged_answer&)> on_answer;
  /// Sees each message just before an actor does.
  std::function<void(caf::message&)> on_message;
};

/// One run of one node, from its start to its end: the real actors, links, wire format and ledger code.
class machine {
public:
  machine(const surroundings& around, settings options);
  machine(const machine&) = delete;
  machine& operator=(const machine&) = delete;

  /// A crash: nothing more is said to anyone.
  ~machine();

  [[nodiscard]] node_number number() const { return number_; }
  [[nodiscard]] simulated_wire& plug() { return wire_; }

  void submit(tagged_command item);
  void submit_together(std::vector<tagged_command> items);

  /// Brings the actors' clock up to the true time, unless the machine is frozen.
  void catch_up();

  /// When it next has something to do.
  [[nodiscard]] instant next_due();

  /// Runs one message of one actor, or one task of one task_queue. One must be due.
  void step();

  // Faults. Those that return false found nothing to strike.
  void freeze(millis duration) { frozen_until_ = around_.time.now + duration; }
  void shut_down();
  void skew_clock(millis jump) { own_clock_->error += jump; }
  void stop_hearing(const machine& other, millis duration) {
    wire_.from(other.number()).stopped_until = around_.time.now + duration;
  }
  void spoil_next_commit(fault kind) { for_writing_.next_commit = kind; }
  /// The next commit that has an entry of this node is stored, and the node dies before it hears so.
  void die_after_next_verdict() { next_verdict_ = fault::crash_after_commit; }
  /// The same, but it is the link to the writer that ends.
  void lose_next_verdict() { next_verdict_ = fault::reply_lost; }
  [[nodiscard]] node_number writer() const { return peers_->writer().node; }
  void spoil_next_plan(fault kind) { for_beating_.next_commit = kind; }
  void stall_ledger(millis duration) { writing_->stopped_until = around_.time.now + duration; }
  void lose_ledger(millis duration);
  bool kill_actor();
  bool invent_units();

  /// Calls off the faults that are still waiting for a commit.
  void disarm();

  /// Set once the process should be gone.
  bool has_ended = false;

private:
  struct skewed_clock final : wall_clock {
    skewed_clock(const timeline& truth, millis first_error) : time(truth), error(first_error) {}
    instant now() const override { return time.now + error; }

    const timeline& time;
    millis error;
  };

  [[nodiscard]] flaky_connection connect();
  void on_commit(std::optional<fault> strikes);
  [[nodiscard]] bool lets_through(caf::message& content, node_number sender);
  void for_each_queue(const auto& visit);
  [[nodiscard]] std::optional<any_address> any_bucket();

  const surroundings& around_;
  stepped_system actors_;
  instant caught_up_to_ = around_.time.now;
  instant frozen_until_;
  bool is_stopping_ = false;
  std::optional<fault> next_verdict_;

  std::shared_ptr<skewed_clock> own_clock_ =
      std::make_shared<skewed_clock>(around_.time, around_.time.up_to(2h) - 1h);
  std::shared_ptr<ledger_clock> clock_ = std::make_shared<ledger_clock>(own_clock_);
  flaky_connection for_writing_ = connect();
  flaky_connection for_reading_ = connect();
  flaky_connection for_upkeep_ = connect();
  flaky_connection for_beating_ = connect();
  /// In memory, and with runs so short that they come to be stored and merged.
  index::shared_index index_{{}, 48};
  sql::sql_ledger books_{for_writing_, *clock_};
  sql::sql_lookup finder_{for_reading_, index_};
  sql::sql_reader reader_{for_reading_, index_};
  /// With slices so small that faults come between them.
  sql::sql_upkeep upkeep_{for_upkeep_, index_, {}, 1};
  sql::sql_roster roster_;
  std::shared_ptr<task_queue> writing_ = std::make_shared<task_queue>(around_.time, 8ms);
  std::shared_ptr<task_queue> looking_up_ = std::make_shared<task_queue>(around_.time, 2ms);
  std::shared_ptr<task_queue> searching_ = std::make_shared<task_queue>(around_.time, 4ms);
  std::shared_ptr<task_queue> keeping_up_ = std::make_shared<task_queue>(around_.time, 16ms);
  std::shared_ptr<task_queue> beating_ = std::make_shared<task_queue>(around_.time, 4ms);

  node_number number_;
  simulated_wire wire_;
  std::shared_ptr<watched_links> peers_ = std::make_shared<watched_links>(number_, &wire_);
  node_handle handle_;
  answer_sink sink_;
};

}  // namespace holdfast::testing
