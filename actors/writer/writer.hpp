#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "holdfast/actors/node_actor.hpp"
#include "holdfast/actors/writer/checkpoint_schedule.hpp"
#include "holdfast/actors/writer/coordinator_terms.hpp"
#include "holdfast/actors/writer/entry_queue.hpp"
#include "holdfast/actors/writer/queue_calls.hpp"
#include "holdfast/actors/writer/stock_memory.hpp"

namespace holdfast {

/// The one actor of a cluster that appends to the journal. Every node has one, and the plan says which works.
///
/// It has the stock in memory, gives each entry its verdict from that, and stores all that have gathered as
/// one commit. One commit is in flight at a time, so commits grow with the load and no timer is needed.
///
/// Its memory runs ahead of the ledger by that one commit. Nothing of it is told to a caller until the commit
/// is confirmed, and if it fails, the whole memory goes with the term.
class writer : public node_actor<writer_actor> {
public:
  using node_actor::node_actor;

  const char* name() const override { return "writer"; }
  behavior_type make_behavior() override;

private:
  struct waiting_reads {
    read_batch batch;
    steady_time since;
  };

  struct memory_check {
    check_writer request;
    /// The checkpoint must come this far first.
    position after = 0;
    std::vector<sku_name> remaining;
    bool is_reading = false;
  };

  /// All that ends with the term.
  struct standing {
    standing(writer_term claimed, steady_time now);

    term_token token;
    /// How far the journal is confirmed, and how far the ledger itself says so.
    position head;
    position marked;
    bool is_mark_due = false;
    instant dated_until;
    closing closed;
    definition_books books;
    stock_memory memory;
    queue_calls calls;
    coordinator_terms coordinators;
    checkpoint_schedule checkpoints;
    entry_queue entries;
    std::deque<waiting_reads> reads;
    std::deque<waiting_reads> unloaded_reads;
    std::deque<memory_check> checks;
    std::size_t skus_last_opened = 0;
    /// Whether the memory may have something to let go of.
    bool is_upkeep_wanted = false;
  };

  /// A commit on its way to the ledger, and all that is to be said once it is there.
  struct flight {
    ledger_commit commit;
    std::vector<entry_batch> batches;
    std::vector<std::pair<node_number, reads_answered>> reads;
    std::vector<sku_name> restocked;
    steady_time began;
  };

  /// Wraps what is to run after a call to the ledger, so that it is dropped if the term ends first.
  auto in_this_term(auto then) {
    return [this, token = term_->token, then](auto... result) {
      if (term_ && term_->token == token) then(std::move(result)...);
    };
  }

  // writer.cpp: the messages, the writer's own term, and those of the coordinators.
  void advance();
  void claim_ledger();
  void on_ledger_claimed(fallible<std::optional<writer_term>> claimed);
  void pause_claims();
  void end_term();
  void stop();
  void grant_claims();
  void close_books(const closing& wanted);
  void depose(const coordinator_terms::holder& ended);
  void give_back(entry_batch batch, std::optional<commit_status> status, const std::string& failure = {});

  // commits.cpp: from an entry's arrival to its verdict, and the loads and reads beside it.
  void on_entries(entry_batch batch);
  void on_reads(read_batch batch);
  void commit();
  void admit(queued_batch next, working_set& open, flight& leaving);
  void walk_journal_for(queued_batch counts);
  void announce(const working_set& open, flight& leaving);
  void answer_reads(flight& leaving);
  void on_committed(const commit_result& result);
  void load();
  void on_loaded(fallible<stock_memory::load> loaded);
  void deal_skus();
  void check_waits();

  // queues.cpp: getting waiters and pre-orders their units.
  void open_reviewed(working_set& open, steady_time now);
  void follow_queues(const working_set& open, std::span<batch_entry* const> entries);
  void review_all_queues();
  void call_queues();
  void repeat_calls();
  void watch_quota_ends();

  // checks.cpp: checkpoints, eviction, and the reconciler's questions.
  void keep_up();
  void checkpoint();
  void note_outage(std::string_view what, const std::string& cause);
  void on_check(const check_writer& request);
  void fail_check(const check_writer& request, const std::string& cause);
  void check_memory();
  void tell_unsold(const read_unsold& request);

  cluster_view plan_;
  std::unique_ptr<standing> term_;
  std::shared_ptr<flight> flight_;
  bool is_claiming_ = false;
  bool is_reload_wanted_ = false;
  /// The last failure that was logged, so that one which lasts is logged once.
  std::optional<std::string> outage_;

  // These outlast a term. There is at most one of each from a node.
  std::map<node_number, claim_partitions> claims_;
  std::map<node_number, load_skus> loads_;

  struct {
    alarm waits, upkeep, calls, quota_ends;
  } alarms_;

  /// Present once the node is stopping, and emptied when it has been taken up.
  std::optional<std::function<void()>> on_drained_;
};

}  // namespace holdfast
