#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

#include "holdfast/actors/coordinator/barriers.hpp"
#include "holdfast/actors/coordinator/expiry_schedule.hpp"
#include "holdfast/actors/coordinator/grant_collector.hpp"
#include "holdfast/actors/coordinator/job_scheduler.hpp"
#include "holdfast/actors/coordinator/known_keys.hpp"
#include "holdfast/actors/coordinator/watched_skus.hpp"
#include "holdfast/actors/node_actor.hpp"
#include "holdfast/domain/reservations/lifecycle.hpp"

namespace holdfast {

/// Owns the keys of its partitions, and takes each command on them from arrival to answer:
///
///     queued --> looking up --> decided --> taking --> ready --> committing --> answered
///
/// One batch is in the ledger at a time, and the next gathers meanwhile, so batches grow with the load and no
/// timer is needed. Nobody is answered before a commit that began after they arrived, not even a reader: that
/// commit's fence proves that the coordinator still owned the key. After any failed commit, and with each new
/// plan, it starts afresh under a new tenure.
class coordinator : public node_actor<coordinator_actor> {
public:
  using node_actor::node_actor;

  const char* name() const override { return "coordinator"; }
  behavior_type make_behavior() override;
  void on_exit() override;

private:
  /// Reading the clocks for each job would show in the profile.
  struct moment {
    steady_time steady;
    instant of_day;
  };

  [[nodiscard]] moment read_clocks() const { return {steady_now(), time_of_day()}; }

  // coordinator.cpp: the messages, and a job's way to the ledger.
  void on_commands(const return_address& from, std::vector<tagged_command>& items);
  void add_job(command&& request, const caller& from, request_options wishes, steady_time give_up_at);
  void on_units_taken(std::span<units_taken> taken);
  void advance();
  void start_jobs();
  void start(job& starting, moment now);
  void look_up();
  void on_looked_up(const std::vector<job_id>& ids, fallible<std::vector<record>> found);
  void on_found(job& asking, record&& subject, moment now);
  void decide_on(job& current, instant now);
  void dispatch(job& decided, steady_time now);

  // tenure.cpp: claiming partitions, and losing them.
  [[nodiscard]] bool is_behind_plan() const;
  void renew_tenure();
  void claim_partitions();
  void on_claimed(const tenure& claimed, key_summary keys);
  void lose_tenure(const std::string& cause);

  // commits.cpp: batches, and answers.
  struct flight {
    ledger_batch batch;
    std::vector<job*> jobs;
    std::optional<count_grants> snapshot;
    steady_time began;
    std::shared_ptr<const void> memory_of_jobs;
  };

  void commit();
  void on_committed(commit_result result);
  void on_commit_failed(flight& failed, const commit_result& result);
  void on_posted(job& posted, position head);
  void report_snapshot(const count_grants& request, commit_result& result);
  void conclude(job& first, answer&& reply);
  void turn_away(job& unstarted, std::string_view cause);
  void reply_to(job& asking, answer&& reply);
  job* remove(job& finished);

  // expiries.cpp: sweeps, and the jobs that must wait for them.
  void sweep();
  void on_swept(fallible<overdue_page> page);
  [[nodiscard]] bool is_catching_up() const;
  [[nodiscard]] bool must_await_expiries(const job& taker) const;
  void defer(job& taker);
  void drop_expiries_behind(job& deferred);
  void resume_deferred();

  // timers.cpp: alarms, and callers who have waited too long.
  void set_gauges();
  void set_alarms();
  void set_alarm(steady_time& pending, steady_time when, void (coordinator::*ring)());
  void check_waits();
  [[nodiscard]] steady_time check_wait(job& waiting, steady_time now);
  void check_barriers();
  void report_demand();

  job_table jobs_;
  job_scheduler scheduler_{jobs_};
  grant_collector grants_{peers(), jobs_};
  known_keys keys_;
  expiry_schedule expiries_;
  barriers barriers_{peers()};
  outbox outbox_{peers()};
  watched_skus watched_;

  /// Absent before the first plan, and while the partitions are being claimed.
  std::optional<tenure> tenure_;
  bool is_claiming_ = false;
  std::int64_t plan_heard_of_ = 0;
  instant claimed_at_;
  std::optional<std::string> outage_;

  /// While a page of deadlines is being read: the keys whose records in it may be out of date.
  std::optional<boost::unordered_flat_set<digest>> changed_during_sweep_;
  job_queue deferred_reservations_;
  job_queue deferred_payments_;

  job_queue to_look_up_;
  bool is_looking_up_ = false;

  std::shared_ptr<flight> in_flight_;
  std::uint64_t commits_begun_ = 0;
  position head_told_to_indexer_ = 0;

  steady_time sweep_alarm_ = steady_time::max();
  steady_time wait_alarm_ = steady_time::max();
  steady_time barrier_alarm_ = steady_time::max();
  steady_time demand_alarm_ = steady_time::max();
  steady_time demand_since_;

  bool is_draining_ = false;
  std::function<void()> on_drained_;
};

}  // namespace holdfast
