#include "holdfast/actors/coordinator/coordinator.hpp"

#include "holdfast/actors/spawn.hpp"

namespace holdfast {
namespace {

constexpr std::size_t keys_per_look_up_max = 1'024;

/// A step is a small request, but the reservation that it brings into memory may be large.
constexpr std::int64_t loaded_weight_max = 16'384;

/// Past this many entries that are not yet indexed, new reservations wait, so that memory stays bounded.
constexpr position index_backlog_max = 2'000'000;

}  // namespace

coordinator::behavior_type coordinator::make_behavior() {
  return {
      [this](admitted& arrived) {
        on_commands({arrived.work.reply_to}, arrived.work.items);
        advance();
      },
      [this](forwarded& arrived) {
        plan_heard_of_ = std::max(plan_heard_of_, arrived.plan);
        on_commands({.node = arrived.from}, arrived.items);
        advance();
      },
      [this](plan_changed /*news*/) {
        plan_heard_of_ = std::max(plan_heard_of_, peers().plan());
        advance();
      },
      [this](units_taken& taken) {
        on_units_taken({&taken, 1});
        advance();
      },
      [this](taken_bundle& bundle) {
        on_units_taken(bundle.items);
        advance();
      },
      [this](bucket_list& list) { grants_.on_bucket_list(std::move(list)); },
      [this](count_grants& request) {
        barriers_.on_request(std::move(request), steady_now());
        advance();
      },
      [this](const at_barrier& news) {
        barriers_.on_arrival(news, steady_now());
        advance();
      },
      [this](const ask_activity& question) {
        peers().send(
            router_on(question.router),
            activity_told{question.serial, {{peers().here(), watched_.look_at(question.sku, steady_now())}}});
      },
      [this](keys_indexed& news) {
        keys_.on_indexed(news.watermark, std::move(news.filters));
        advance();
      },
      [this](drain& request) {
        is_draining_ = true;
        on_drained_ = std::move(request.done);
        advance();
      },
      [this](const continuation& next) {
        next.resume();
        advance();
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
    if (is_draining_) {
      outbox_.add(asking, problem{problem_code::busy, "the node that owns this id is stopping"});
    } else if (!scheduler_.has_room_for(item.request, options().limits.queue)) {
      outbox_.add(asking, queue_is_full());
    } else {
      const steady_time give_up_at = now + options().limits.patience(item.wishes.is_patient);
      add_job(std::move(item.request), asking, std::move(item.wishes), give_up_at);
    }
  }
}

void coordinator::add_job(command&& request, const caller& from, request_options wishes,
                          steady_time give_up_at) {
  const digest key = key_digest_of(request).value();
  keys_.prefetch(key);
  job& arrived = jobs_.add(std::move(request), key);
  arrived.from = from;
  arrived.is_patient = wishes.is_patient;
  arrived.work.is_brief = wishes.is_brief;
  arrived.work.by = std::move(wishes.by);
  arrived.give_up_at = give_up_at;
  arrived.commits_before = commits_begun_;
  scheduler_.admit(arrived);
}

void coordinator::on_units_taken(std::span<units_taken> taken) {
  grants_.on_taken(taken, steady_now(), [this](job& taker) { scheduler_.mark_ready(taker); });
}

/// Does all that has become possible. The order matters: the commit goes first to keep the disk busy, and
/// freed units are on their way to the buckets before any caller hears of them.
void coordinator::advance() {
  if (is_behind_plan()) {
    if (!in_flight_ && !is_claiming_) renew_tenure();
  } else if (tenure_) {
    sweep();
    resume_deferred();
    start_jobs();
    commit();
    look_up();
  }
  set_gauges();
  grants_.flush();
  outbox_.flush();
  set_alarms();
  if (on_drained_ && jobs_.is_empty()) std::exchange(on_drained_, {})();
}

void coordinator::start_jobs() {
  const moment now = read_clocks();
  while (job* starting = scheduler_.next_to_start(keys_.backlog() > index_backlog_max)) {
    if (now.steady >= starting->give_up_at) {
      turn_away(*starting, "the request could not start in time");
    } else if (!tenure_->partitions[partition_of(starting->key)]) {
      turn_away(*starting, "this id is moving to another node");
    } else {
      start(*starting, now);
    }
  }
}

void coordinator::start(job& starting, moment now) {
  jobs_.mark_started(starting);
  // Counted afresh. Otherwise, under overload, every job would start just in time to be given up.
  starting.give_up_at = now.steady + options().limits.patience(starting.is_patient);
  if (keys_.may_contain(starting.key)) return to_look_up_.push(starting);
  decide_on(starting, now.of_day);
  dispatch(starting, now.steady);
}

void coordinator::look_up() {
  if (is_looking_up_ || jobs_.loaded_weight() >= loaded_weight_max) return;
  std::vector<job_id> ids;
  std::vector<record_key> keys;
  while (ids.size() < keys_per_look_up_max) {
    const job* next = to_look_up_.pop(jobs_);
    if (next == nullptr) break;
    ids.push_back(next->id);
    keys.push_back(key_of(next->request));
  }
  if (ids.empty()) return;
  is_looking_up_ = true;
  read([keys = std::move(keys)](ledger_reader& reader) { return reader.find(keys); },
       [this, ids = std::move(ids)](fallible<std::vector<record>> found) {
         on_looked_up(ids, std::move(found));
       });
}

void coordinator::on_looked_up(const std::vector<job_id>& ids, fallible<std::vector<record>> found) {
  is_looking_up_ = false;
  const moment now = read_clocks();
  const std::size_t answered = found ? found->size() : ids.size();
  for (std::size_t at = ids.size(); at > answered; --at) {
    if (const job* unanswered = jobs_.find(ids[at - 1])) to_look_up_.push_front(*unanswered);
  }
  for (std::size_t at = 0; at < answered; ++at) {
    job* asking = jobs_.find(ids[at]);
    if (asking == nullptr) continue;
    if (found) {
      on_found(*asking, std::move((*found)[at]), now);
    } else {
      turn_away(*asking, "cannot read the ledger: " + found.error());
    }
  }
}

void coordinator::on_found(job& asking, record&& subject, moment now) {
  jobs_.load(asking, std::move(subject));
  decide_on(asking, now.of_day);
  dispatch(asking, now.steady);
}

void coordinator::decide_on(job& current, instant now) {
  current.decided_at = now;
  current.work.action = decide(current.request, current.work.subject, current.decided_at, options().holds,
                               current.work.by.get());
}

void coordinator::dispatch(job& decided, steady_time now) {
  if (!std::holds_alternative<change::take>(decided.work.action)) return scheduler_.mark_ready(decided);
  if (must_await_expiries(decided)) return defer(decided);
  grants_.is_hopeless(decided) ? scheduler_.mark_ready(decided) : grants_.begin(decided, now);
}

coordinator_actor spawn_coordinator(caf::actor_system& system, context_ptr shared) {
  return system.spawn<coordinator>(std::move(shared));
}

}  // namespace holdfast
