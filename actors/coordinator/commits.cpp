#include <algorithm>

#include "holdfast/actors/coordinator/coordinator.hpp"
#include "holdfast/domain/commands/weight.hpp"
#include "holdfast/domain/journal/working_set.hpp"

namespace holdfast {
namespace {

constexpr position entries_per_indexer_call = 8'192;

/// Each answer in a chain of repeats is a copy of the reservation. Past this, the rest wait for the next
/// commit.
constexpr std::int64_t copied_weight_max = 4'096;

bool is_confirmation(const batch_entry& work) {
  return std::holds_alternative<change::confirm>(work.action);
}

/// Reads and repeats are of keys that are known, and would only fill the filters.
bool may_have_written(const batch_entry& work) {
  return !is_confirmation(work) && !std::holds_alternative<change::report>(work.action) &&
         !std::holds_alternative<std::monostate>(work.subject);
}

/// The answer that a posted entry holds. The reservation is moved out, unless a later job needs it.
answer answer_of(job& finished, bool created = false) {
  batch_entry& work = finished.work;
  if (work.reply) return std::move(*work.reply);
  if (auto* known = std::get_if<change::confirm>(&work.action); known != nullptr && known->refusal)
    return std::move(*known->refusal);
  auto& hold = std::get<reservation>(work.subject);
  std::vector<reservation_line> withheld;
  if (work.is_brief) withheld.swap(hold.lines);
  if (finished.behind == job_id::none) return receipt{std::move(hold), created};
  receipt copy{hold, created};
  if (work.is_brief) withheld.swap(hold.lines);
  return copy;
}

bool are_same_reservation(const command& first, const command& second) {
  const auto* one = std::get_if<reserve>(&first);
  const auto* other = std::get_if<reserve>(&second);
  return one != nullptr && other != nullptr && *one == *other;
}

}  // namespace

void coordinator::commit() {
  if (in_flight_) return;
  std::optional<count_grants> snapshot = barriers_.arrive();
  std::vector<job*> jobs;
  if (!snapshot && !barriers_.is_holding_commits()) jobs = scheduler_.next_batch();
  if (jobs.empty() && !snapshot) return;

  ++commits_begun_;
  in_flight_ = std::make_shared<flight>(flight{.batch = {tenure_->epoch, expiries_.swept_until()},
                                               .jobs = std::move(jobs),
                                               .snapshot = std::move(snapshot),
                                               .began = steady_now(),
                                               .memory_of_jobs = jobs_.keep_alive()});
  ledger_batch& batch = in_flight_->batch;
  batch.entries.reserve(in_flight_->jobs.size());
  for (job* each : in_flight_->jobs) {
    each->at = stage::committing;
    // Any deadline that the job sets is after this, and must not count as swept.
    batch.swept_until = std::min(batch.swept_until, each->decided_at);
    batch.entries.push_back(&each->work);
  }
  if (in_flight_->snapshot) {
    for (const count_grants::item& item : in_flight_->snapshot->items) batch.snapshot.push_back(item.sku);
  }
  write([sent = in_flight_](ledger& writer) { return writer.commit(sent->batch); },
        [this](fallible<commit_result> result) { on_committed(std::move(result.value())); });
}

void coordinator::on_committed(commit_result result) {
  const std::shared_ptr<flight> landed = std::exchange(in_flight_, nullptr);
  if (result.status != commit_status::durable) return on_commit_failed(*landed, result);
  if (result.has_written) figures().measured.note_commit(landed->jobs.size(), steady_now() - landed->began);
  if (result.has_written && std::exchange(outage_, std::nullopt))
    spdlog::info("the ledger is being written again");

  for (credit& freed : result.credits) grants_.pass_on(std::move(freed));
  for (invalidation& raised : result.invalidations) grants_.pass_on(std::move(raised));
  for (job* posted : landed->jobs) on_posted(*posted, result.has_written ? result.head : 0);

  if (landed->snapshot) report_snapshot(*landed->snapshot, result);
  if (result.head - head_told_to_indexer_ >= entries_per_indexer_call) {
    head_told_to_indexer_ = result.head;
    peers().send(indexer_on(peers().here()), journal_grew{});
  }
}

void coordinator::on_commit_failed(flight& failed, const commit_result& result) {
  if (failed.snapshot) barriers_.decline(*failed.snapshot);
  if (result.status == commit_status::deposed) return renew_tenure();
  figures().measured.note_failed_commit();
  // There is no telling which grants were spent, or which credits are owed.
  for (sku_name& sku : needs_of(failed.batch.entries).skus) grants_.pass_on(invalidation{std::move(sku)});
  for (job* each : failed.jobs) {
    each->work.action = change::confirm{};
    if (result.status == commit_status::unknown) {
      reply_to(*each, refusal(problem_code::unknown_outcome,
                              "the commit failed ({}); send the same request again", result.failure));
    }
  }
  lose_tenure(result.failure);
}

void coordinator::on_posted(job& posted, position head) {
  batch_entry& work = posted.work;
  const bool was_take = std::holds_alternative<change::take>(work.action);
  if (work.outcome == verdict::take_again || work.outcome == verdict::overtaken) {
    if (posted.is_answered || (posted.taking.misses > 0 && steady_now() >= posted.give_up_at)) {
      return turn_away(posted, "others kept taking the units and giving them back");
    }
    if (work.outcome == verdict::overtaken) scheduler_.mark_overtaken(posted);
    return grants_.retry_after_miss(posted, steady_now());
  }

  const auto* refused = work.reply ? std::get_if<problem>(&*work.reply) : nullptr;
  if (was_take && refused != nullptr && refused->code == problem_code::sold_out)
    grants_.note_sold_out(posted);
  grants_.give_back(work);
  if (head > 0 && may_have_written(work)) keys_.add(posted.key, head);
  const bool created = was_take && std::holds_alternative<reserve>(posted.request);
  if (work.outcome == verdict::changed) {
    if (changed_during_sweep_) changed_during_sweep_->insert(posted.key);
    if (const auto due = std::get<reservation>(work.subject).deadline()) expiries_.note(*due);
    if (!created) {
      work.action = decide(posted.request, work.subject, posted.decided_at, options().holds, work.by.get());
      if (!is_confirmation(work))
        return posted.is_answered ? turn_away(posted, {}) : dispatch(posted, steady_now());
    }
  }
  conclude(posted, answer_of(posted, created));
}

/// Answers a job that a commit has just vouched for, and hands what it knew to the next on its key. That one
/// is answered at once if it changes nothing and the commit vouches for it too, so a storm of repeats costs
/// one commit.
void coordinator::conclude(job& first, answer&& reply) {
  job* finished = &first;
  std::int64_t copied_weight = 0;
  for (job* next = jobs_.find(finished->behind); next != nullptr; next = jobs_.find(finished->behind)) {
    // Keys that merely share a digest have nothing to tell each other.
    if (key_of(next->request) != key_of(finished->request)) break;
    if (!next->work.is_brief) copied_weight += weight_of(finished->work.subject);
    const bool is_vouched_for = next->commits_before < commits_begun_ && copied_weight < copied_weight_max;
    if (is_vouched_for && std::holds_alternative<problem>(reply) && finished->work.by == next->work.by &&
        finished->work.is_brief == next->work.is_brief &&
        are_same_reservation(finished->request, next->request)) {
      next->work.reply = reply;
    }
    jobs_.load(*next, std::move(finished->work.subject));
    reply_to(*finished, std::move(reply));
    remove(*finished);

    jobs_.mark_started(*next);
    next->give_up_at = steady_now() + options().limits.patience(next->is_patient);
    decide_on(*next, time_of_day());
    if (!next->work.reply && !(is_vouched_for && is_confirmation(next->work)))
      return dispatch(*next, steady_now());
    finished = next;
    reply = answer_of(*finished);
  }
  reply_to(*finished, std::move(reply));
  if (job* next = remove(*finished)) scheduler_.enqueue_first(*next);
}

/// Ends a job that has changed nothing, or has been answered already.
void coordinator::turn_away(job& unstarted, std::string_view cause) {
  grants_.give_back(unstarted.work);
  reply_to(unstarted, problem{problem_code::busy, std::string{cause}});
  if (job* next = remove(unstarted)) scheduler_.enqueue_first(*next);
}

void coordinator::reply_to(job& asking, answer&& reply) {
  if (std::exchange(asking.is_answered, true)) return;
  if (asking.is_expiry) {
    // A hold is still open here only if the clock has been set back since the sweep.
    const auto* read = std::get_if<receipt>(&reply);
    if (const auto due = read != nullptr ? read->hold.deadline() : std::nullopt) expiries_.note(*due);
    expiries_.on_expiry_done(read != nullptr, time_of_day());
  }
  watched_.note(asking.request, reply);
  outbox_.add(std::exchange(asking.from, {}), std::move(reply));
}

job* coordinator::remove(job& finished) {
  scheduler_.on_leaving(finished);
  return jobs_.remove(finished);
}

void coordinator::report_snapshot(const count_grants& request, commit_result& result) {
  std::vector<portions> outstanding = grants_.outstanding(request.items);
  grants_counted counted{request.barrier.serial, peers().here(), result.head};
  for (sku_stock& stock : result.snapshot) {
    const auto asked = std::ranges::find(request.items, stock.sku, &count_grants::item::sku);
    counted.items.push_back({std::move(stock), std::move(outstanding[asked - request.items.begin()])});
  }
  grants_.flush();
  peers().send(quota_manager_on(request.barrier.manager), std::move(counted));
}

}  // namespace holdfast
