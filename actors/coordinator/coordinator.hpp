#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "holdfast/actors/coordinator/deferred_jobs.hpp"
#include "holdfast/actors/coordinator/expiry_schedule.hpp"
#include "holdfast/actors/coordinator/grant_collector.hpp"
#include "holdfast/actors/coordinator/job_scheduler.hpp"
#include "holdfast/actors/coordinator/kit_cache.hpp"
#include "holdfast/actors/coordinator/record_finder.hpp"
#include "holdfast/actors/coordinator/writer_link.hpp"
#include "holdfast/actors/node_actor.hpp"
#include "holdfast/actors/watched_skus.hpp"
#include "holdfast/domain/reservations/lifecycle.hpp"

namespace holdfast {

/// Owns the keys of its partitions, and takes each command on them from arrival to answer:
///
///     queued --> looking up --> decided --> taking --> ready --> committing --> answered
///
/// Each stage belongs to one of the parts below; this class passes jobs between them. Nobody is answered
/// before a commit that began after they arrived, not even a reader: that commit proves that the coordinator
/// still owned the key. After any failed commit, and with each new plan, it starts afresh under a new term.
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

  // coordinator.cpp: the messages, and a job's way to the writer.
  void on_commands(const return_address& from, std::vector<tagged_command>& items);
  void add_job(command&& request, const caller& from, request_options wishes, steady_time give_up_at);
  void on_call_up(call_up& calls);
  void on_units_taken(std::span<units_taken> taken);
  void advance_after(std::size_t jobs_moved);
  void advance();
  void start_jobs();
  void start(job& starting, moment now);
  void look_up();
  void decide_on(job& current, instant now);
  void dispatch(job& decided, moment now);
  void collect_grants(job& taker, steady_time now);
  void send_to_writer(std::span<job* const> jobs);

  // terms.cpp: claiming partitions, and losing them.
  void renew_term();
  void claim();
  void on_claimed(const partitions_claimed& claimed);
  void start_term(const partitions_claimed& claimed, key_summary keys);
  void lose_term(const std::string& cause);
  void abandon_batches(std::string_view cause);

  // verdicts.cpp: what comes back from the writer, and the answers.
  void on_verdicts(verdicts& back);
  void on_failed(verdicts& back);
  void on_posted(job& posted, moment now);
  void conclude(job& first, answer&& reply, moment now);
  void turn_away(job& unstarted, std::string_view cause);
  void reply_to(job& asking, answer&& reply);
  job* remove(job& finished);

  // expiries.cpp: sweeps, and the jobs that wait for them.
  void sweep();
  void on_swept(fallible<overdue_page> page);
  void defer(job& taker, moment now);
  void release_expiries_behind(job& deferred, moment now);
  void resume_deferred();

  // timers.cpp: alarms, and callers who have waited too long.
  void set_gauges();
  void set_alarms();
  void check_waits();
  [[nodiscard]] steady_time check_wait(job& waiting, steady_time now);

  job_table jobs_;
  job_scheduler scheduler_{jobs_};
  record_finder records_{jobs_};
  grant_collector grants_{peers(), jobs_};
  deferred_jobs deferred_{jobs_};
  writer_link writer_{peers()};
  expiry_schedule expiries_;
  kit_cache kits_;
  outbox outbox_{peers()};
  watched_skus watched_;

  struct {
    alarm sweep, waits, retries, demand;
  } alarms_;

  /// Why the ledger could last not be used, until it is written again.
  std::optional<std::string> outage_;
  /// Since the last `advance`.
  std::size_t jobs_moved_ = 0;
  position head_told_to_indexer_ = 0;
  /// Present once the node is stopping, and emptied when it has been called.
  std::optional<std::function<void()>> on_drained_;
};

}  // namespace holdfast
