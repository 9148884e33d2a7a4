#include <utility>

#include "holdfast/actors/coordinator/coordinator.hpp"
#include "holdfast/domain/commands/weight.hpp"

namespace holdfast {
namespace {

/// Few enough that the indexer holds a core for under a millisecond.
constexpr position entries_per_indexer_call = 2'048;

/// Each answer in a chain of repeats is a copy of the reservation. Past this, the rest wait for the next
/// commit.
constexpr std::int64_t copied_weight_max = 4'096;

/// Whether the answer follows from the record alone.
bool is_confirmation(const batch_entry& work) {
  const auto* known = std::get_if<change::confirm>(&work.action);
  return known != nullptr && !known->doubted && work.kits.empty();
}

/// The answer that a posted entry holds. The reservation is moved out, unless a later job needs it.
answer answer_of(job& finished, bool created = false) {
  batch_entry& work = *finished.work;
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

bool are_same_reservation(const job& first, const job& second) {
  const auto* one = std::get_if<reserve>(&first.request);
  const auto* other = std::get_if<reserve>(&second.request);
  return one != nullptr && other != nullptr && *one == *other && first.wishes.by == second.wishes.by &&
         first.wishes.is_brief == second.wishes.is_brief;
}

}  // namespace

void coordinator::on_verdicts(verdicts& back) {
  if (!writer_.term() || back.term != writer_.term()->term) return;
  if (back.status && back.status != commit_status::durable) return on_failed(back);

  const moment now = read_clocks();
  for (const sku_name& sku : back.restocked) grants_.forget_buckets(sku);
  for (indirect<batch_entry>& work : back.entries) {
    job* sent = jobs_.find(job_id{work->ticket});
    ensure(sent != nullptr && sent->at == stage::committing,
           "a job stays until its verdict or its term's end");
    writer_.on_returned(*sent, std::move(work));
    if (back.status) {
      on_posted(*sent, now);
    } else if (sent->is_answered || now.steady >= sent->give_up_at) {
      turn_away(*sent, "the request waited too long");
    } else {
      scheduler_.mark_ready(*sent);
    }
  }
  records_.keys().note_head(back.head);
  if (back.head - head_told_to_indexer_ >= entries_per_indexer_call) {
    head_told_to_indexer_ = back.head;
    peers().send(indexer_on(peers().here()), journal_grew{});
  }
}

/// The writer gives back all that was in a failed commit before it says that the term has ended.
void coordinator::on_failed(verdicts& back) {
  if (back.status == commit_status::deposed && back.entries.empty()) return renew_term();
  for (indirect<batch_entry>& work : back.entries) {
    job& sent = *jobs_.find(job_id{work->ticket});
    writer_.on_returned(sent, std::move(work));
    if (back.status == commit_status::deposed) {
      // It starts again with the next term. Until then it is in no queue.
      grants_.give_back(*sent.work);
      continue;
    }
    if (std::exchange(outage_, back.failure) != back.failure)
      spdlog::error("cannot use the ledger: {}", back.failure);
    reply_to(sent, back.status == commit_status::unknown
                       ? refusal(problem_code::unknown_outcome,
                                 "the commit failed ({}); send the same request again", back.failure)
                       : refusal(problem_code::busy, "cannot use the ledger: {}", back.failure));
  }
}

void coordinator::on_posted(job& posted, moment now) {
  batch_entry& work = *posted.work;
  const auto* take = std::get_if<change::take>(&work.action);
  if (work.outcome == verdict::take_again || work.outcome == verdict::overtaken) {
    if (posted.is_answered || (posted.taking.misses > 0 && now.steady >= posted.give_up_at)) {
      return turn_away(posted, "others kept taking the units and giving them back");
    }
    if (work.outcome == verdict::overtaken) scheduler_.mark_overtaken(posted);
    return grants_.retry_after_miss(posted, now.steady);
  }

  const auto* refused = work.reply ? std::get_if<problem>(&*work.reply) : nullptr;
  const auto* hold = std::get_if<reservation>(&work.subject);
  const bool is_waiting = hold != nullptr && hold->state == hold_state::waiting;
  if (take != nullptr && (is_waiting || (refused != nullptr && refused->code == problem_code::sold_out)))
    grants_.note_sold_out(posted);
  grants_.give_back(work);
  if (work.outcome == verdict::kits_differ) {
    kits_.learn(work.kits);
    if (posted.is_answered) return turn_away(posted, {});
    decide_on(posted, now.of_day);
    return dispatch(posted, now);
  }
  if (work.outcome == verdict::too_early)
    return posted.is_answered ? turn_away(posted, {}) : defer(posted, now);
  if (work.outcome == verdict::damaged && posted.is_expiry) {
    // The other holds must not wait for one that cannot end. The reconciler comes back to it.
    spdlog::error("cannot expire {:?}: {}", hold->id.text(), refused->detail);
    return conclude(posted, receipt{{.state = hold_state::expired}}, now);
  }
  if (work.stored_at != posted.stored_before) {
    records_.on_stored(posted);
    if (std::exchange(outage_, std::nullopt)) spdlog::info("the ledger is being written again");
  }

  const bool created = take != nullptr && is_first_cause(take->why) && !is_waiting;
  if (work.outcome == verdict::changed) {
    if (!watched_.is_idle()) watched_.note_change(*hold, posted.stored_before == 0, posted.was_ordered);
    expiries_.note_change(posted.key);
    if (const auto due = hold->deadline()) expiries_.note(*due);
    if (!created) {
      decide_on(posted, posted.decided_at);
      if (!is_confirmation(work)) return posted.is_answered ? turn_away(posted, {}) : dispatch(posted, now);
    }
  }
  conclude(posted, answer_of(posted, created), now);
}

/// Answers a job that a commit has just vouched for, and hands what it knew to the next on its key. That one
/// is answered at once if it changes nothing and the commit vouches for it too, so a storm of repeats costs
/// one commit.
void coordinator::conclude(job& first, answer&& reply, moment now) {
  const std::uint64_t vouching_batch = first.batch;
  job* finished = &first;
  std::int64_t copied_weight = 0;
  for (job* next = jobs_.find(finished->behind); next != nullptr; next = jobs_.find(finished->behind)) {
    // Keys that merely share a digest have nothing to tell each other.
    if (key_of(next->request) != key_of(finished->request)) break;
    if (!next->wishes.is_brief) copied_weight += weight_of(finished->work->subject);
    const bool is_vouched_for = next->batches_before < vouching_batch && copied_weight < copied_weight_max;
    // A repeat copies only the writer's refusals. Any other follows from the record, which may have expired.
    const bool has_writer_refused = finished->work->reply && std::holds_alternative<problem>(reply);
    if (has_writer_refused && is_vouched_for && are_same_reservation(*finished, *next))
      next->work->reply = reply;
    // The writer may have refused the stored record itself, as archived or damaged.
    const bool is_record_sound = !has_writer_refused || finished->work->stored_at == 0;
    jobs_.load(*next, {std::move(finished->work->subject), finished->work->stored_at});
    reply_to(*finished, std::move(reply));
    remove(*finished);

    jobs_.mark_started(*next);
    next->give_up_at = now.steady + options().limits.patience(next->wishes.is_patient);
    decide_on(*next, now.of_day);
    if (!next->work->reply && !(is_vouched_for && is_record_sound && is_confirmation(*next->work)))
      return dispatch(*next, now);
    finished = next;
    reply = answer_of(*finished);
  }
  reply_to(*finished, std::move(reply));
  if (job* next = remove(*finished)) scheduler_.enqueue_first(*next);
}

/// Ends a job that has changed nothing, or has been answered already.
void coordinator::turn_away(job& unstarted, std::string_view cause) {
  if (unstarted.at != stage::committing) grants_.give_back(*unstarted.work);
  reply_to(unstarted, problem{problem_code::busy, std::string{cause}});
  if (job* next = remove(unstarted)) scheduler_.enqueue_first(*next);
}

void coordinator::reply_to(job& asking, answer&& reply) {
  if (std::exchange(asking.is_answered, true)) return;
  if (asking.is_expiry) {
    // A hold is still open here only if it has been extended, or the clock set back, since the sweep.
    const auto* read = std::get_if<receipt>(&reply);
    if (const auto due = read != nullptr ? read->hold.deadline() : std::nullopt) expiries_.note(*due);
    expiries_.on_expiry_done(read != nullptr, time_of_day());
  }
  if (!watched_.is_idle()) watched_.note_answer(asking.request, reply);
  outbox_.add(std::exchange(asking.from, {}), std::move(reply));
}

job* coordinator::remove(job& finished) {
  scheduler_.on_leaving(finished);
  return jobs_.remove(finished);
}

}  // namespace holdfast
