#include "holdfast/actors/coordinator/coordinator.hpp"

#include <utility>

#include "holdfast/actors/spawn.hpp"

namespace holdfast {
namespace {

/// Past this many entries that are not yet indexed, new reservations wait, so that memory stays bounded.
constexpr position index_backlog_max = 2'000'000;

constexpr std::size_t jobs_per_advance_max = 256;

}  // namespace

coordinator::behavior_type coordinator::make_behavior() {
  return {
      [this](admitted& arrived) {
        on_commands({arrived.work.reply_to}, arrived.work.items);
        advance_after(arrived.work.items.size());
      },
      [this](forwarded& arrived) {
        writer_.hear_of_plan(arrived.plan);
        on_commands({.node = arrived.from}, arrived.items);
        advance_after(arrived.items.size());
      },
      [this](units_taken& taken) {
        on_units_taken({&taken, 1});
      },
      [this](taken_bundle& bundle) { on_units_taken(bundle.items); },
      [this](verdicts& back) {
        on_verdicts(back);
        advance_after(back.entries.size());
      },
      [this](const partitions_claimed& claimed) {
        on_claimed(claimed);
        advance();
      },
      [this](const recall_grants& request) {
        grants_.recall(request);
        advance();
      },
      [this](keys_indexed& news) {
        records_.keys().on_indexed(news.watermark, std::move(news.filters));
        advance();
      },
      [this](drain& request) {
        on_drained_ = std::move(request.done);
        advance();
      },
      [this](const continuation& next) {
        next.resume();
        advance();
      },
      [this](plan_changed /*news*/) { advance(); },
      [this](const peer_lost& news) {
        if (news.peer != writer_.writer()) return;
        abandon_batches("the ledger's writer was lost");
        renew_term();
        advance();
      },
      [this](report_sweep /*request*/) {
        if (writer_.term()) send_to_writer({});
      },
      [this](call_up& calls) {
        on_call_up(calls);
        resume_after_mail();
      },
      [this](bucket_list& list) { grants_.on_bucket_list(std::move(list)); },
      [this](const ask_activity& question) {
        peers().send(router_on(question.router),
                     activity_told{question.serial,
                                   {{peers().here(), watched_.look_at(question.skus, steady_now())}}});
      },
  };
}

void coordinator::on_exit() {
  figures().is_coordinator_ready = false;
  jobs_.for_each([&](job& each) {
    reply_to(each, refusal(each.at == stage::committing ? problem_code::unknown_outcome : problem_code::busy,
                           "the node has stopped"));
  });
  outbox_.flush();
}

void coordinator::on_commands(const return_address& from, std::vector<tagged_command>& items) {
  const steady_time now = steady_now();
  for (caller asking{from}; tagged_command & item : items) {
    asking.tag = item.tag;
    if (on_drained_) {
      outbox_.add(asking, problem{problem_code::busy, "the node that owns this id is stopping"});
    } else if (!scheduler_.has_room_for(item.request, options().limits.queue)) {
      watched_.note_limited(item.request);
      outbox_.add(asking, queue_is_full());
    } else {
      const steady_time give_up_at = now + options().limits.patience(item.wishes.is_patient);
      add_job(std::move(item.request), asking, std::move(item.wishes), give_up_at);
    }
  }
  // Now, while they are in the processor's cache. What they have to send waits for the rest of the mail.
  if (writer_.term() && !writer_.is_behind_plan()) start_jobs();
}

void coordinator::add_job(command&& request, const caller& from, request_options wishes,
                          steady_time give_up_at) {
  const digest key = key_digest_of(request).value();
  if (std::holds_alternative<reserve>(request)) records_.keys().prefetch(key);
  job& arrived = jobs_.add(std::move(request), key);
  arrived.from = from;
  arrived.wishes = std::move(wishes);
  arrived.give_up_at = give_up_at;
  arrived.batches_before = writer_.batches_sent();
  scheduler_.admit(arrived);
}

void coordinator::on_call_up(call_up& calls) {
  // The writer calls again.
  if (on_drained_ || !scheduler_.has_room_for(read_reservation{}, options().limits.queue)) return;
  const steady_time give_up_at = steady_now() + options().limits.patience(false);
  for (reservation_id& id : calls.ids)
    add_job(read_reservation{std::move(id)}, {}, {.is_brief = true}, give_up_at);
}

void coordinator::on_units_taken(std::span<units_taken> taken) {
  std::size_t collected = 0;
  grants_.on_taken(taken, steady_now(), [&](job& taker) {
    scheduler_.mark_ready(taker);
    ++collected;
  });
  advance_after(collected);
}

/// What arrives together leaves together, in few messages. But a long mailbox must not keep the other actors
/// idle until its end.
void coordinator::advance_after(std::size_t jobs_moved) {
  jobs_moved_ += jobs_moved;
  jobs_moved_ < jobs_per_advance_max ? resume_after_mail() : advance();
}

/// Does all that has become possible. Unused grants are on their way back to the buckets before any caller
/// hears an answer.
void coordinator::advance() {
  jobs_moved_ = 0;
  if (writer_.is_behind_plan()) {
    // A writer that has lost its own term may be slow to say so.
    if (writer_.is_idle() || writer_.has_waited(options().limits.wait, steady_now())) {
      abandon_batches("the ledger's writer is slow");
      renew_term();
    }
  } else if (writer_.term()) {
    sweep();
    resume_deferred();
    start_jobs();
    for (std::vector<job*> batch; !(batch = scheduler_.next_batch(writer_.weight_sent())).empty();)
      send_to_writer(batch);
    look_up();
  }
  set_gauges();
  grants_.flush();
  outbox_.flush();
  set_alarms();
  if (on_drained_ && *on_drained_ && jobs_.is_empty()) std::exchange(*on_drained_, {})();
}

void coordinator::start_jobs() {
  const moment now = read_clocks();
  while (job* starting = scheduler_.next_to_start(records_.keys().backlog() > index_backlog_max)) {
    if (now.steady >= starting->give_up_at) {
      turn_away(*starting, "the request could not start in time");
    } else if (!writer_.term()->partitions[partition_of(starting->key)]) {
      turn_away(*starting, "this id is moving to another node");
    } else {
      start(*starting, now);
    }
  }
}

void coordinator::start(job& starting, moment now) {
  jobs_.mark_started(starting);
  // Counted afresh. Otherwise, under overload, every job would start just in time to be given up.
  starting.give_up_at = now.steady + options().limits.patience(starting.wishes.is_patient);
  if (!records_.find(starting)) return;
  decide_on(starting, now.of_day);
  dispatch(starting, now);
}

void coordinator::look_up() {
  std::optional<record_finder::look_up> next = records_.begin_look_up();
  if (!next) return;
  offload(
      sides().looking_up, [keys = std::move(next->keys)](ledger_lookup& index) { return index.find(keys); },
      [this, asked = std::move(next->jobs)](fallible<std::vector<stored_record>> result) {
        std::vector<stored_record> found = result ? std::move(*result) : std::vector<stored_record>{};
        records_.end_look_up(asked, found);
        const moment now = read_clocks();
        for (const job_id id : std::span{asked}.first(result ? found.size() : asked.size())) {
          job* asking = jobs_.find(id);
          if (asking == nullptr) continue;
          if (!result) {
            turn_away(*asking, "cannot read the ledger: " + result.error());
            continue;
          }
          decide_on(*asking, now.of_day);
          dispatch(*asking, now);
        }
      });
}

void coordinator::decide_on(job& current, instant now) {
  current.decided_at = now;
  if (const auto* hold = std::get_if<reservation>(&current.work->subject))
    current.was_ordered = has_been_ordered(*hold);
  current.work->is_brief = current.wishes.is_brief;
  current.work->by = current.wishes.by;
  kit_beliefs kits{kits_.known()};
  current.work->action =
      decide(current.request, current.work->subject, {now, options().holds, current.work->by.get(), kits});
  current.work->kits = std::move(kits.assumed);
  // It numbers the requests of the last decision, and this one may have others.
  current.taking.contended.clear();
}

void coordinator::dispatch(job& decided, moment now) {
  const auto* take = std::get_if<change::take>(&decided.work->action);
  if (take == nullptr || take->requests.empty()) return scheduler_.mark_ready(decided);
  if (deferred_.is_catching_up(expiries_.earliest_due(), now.steady)) return defer(decided, now);
  collect_grants(decided, now.steady);
}

void coordinator::collect_grants(job& taker, steady_time now) {
  const bool asks_buckets =
      std::get<change::take>(taker.work->action).needs_grants() && !grants_.is_hopeless(taker);
  asks_buckets ? grants_.begin(taker, now) : scheduler_.mark_ready(taker);
}

void coordinator::send_to_writer(std::span<job* const> jobs) {
  const moment now = read_clocks();
  writer_.send(jobs, std::min(expiries_.earliest_due(), now.of_day + millis{1}), now.steady);
}

coordinator_actor spawn_coordinator(caf::actor_system& system, context_ptr shared) {
  return system.spawn<coordinator>(std::move(shared));
}

}  // namespace holdfast
