#include "holdfast/actors/coordinator/writer_link.hpp"

#include <utility>

namespace holdfast {
namespace {

instant deadline_set_by(const batch_entry& work, instant swept_until) {
  // A waiter that gets its units gets a deadline from the writer.
  const auto* hold = std::get_if<reservation>(&work.subject);
  if (hold != nullptr && hold->state == hold_state::waiting) return swept_until;
  const change::any& action = work.action;
  const auto* take = std::get_if<change::take>(&action);
  const auto* step = std::get_if<change::step>(&action);
  if (take != nullptr && take->wait > millis{})
    return std::min(take->draft.expires_at.value(), take->decided_at + take->wait);
  const std::optional<instant> due = take != nullptr   ? take->draft.deadline()
                                     : step != nullptr ? step->expires_at
                                                       : std::nullopt;
  return due.value_or(instant::max());
}

}  // namespace

bool writer_link::is_behind_plan() const {
  const std::int64_t followed = peers_.plan();
  if (!term_) return followed != plan_at_claim_;
  // The writer may have seen a plan before this node has. A restored ledger numbers its plans again.
  return plan_heard_of_ > term_->plan || (followed != plan_at_claim_ && followed != term_->plan) ||
         followed > term_->plan;
}

void writer_link::give_up() {
  term_.reset();
  claim_serial_ = 0;
  plan_at_claim_ = peers_.plan();
  unanswered_.clear();
  weight_sent_ = 0;
}

bool writer_link::claim() {
  give_up();
  const address<writer_actor> writer = peers_.writer();
  writer_ = writer.node;
  claim_serial_ = peers_.fresh_number();
  return peers_.send(writer, claim_partitions{peers_.here(), claim_serial_,
                                              std::max(plan_at_claim_, std::exchange(plan_heard_of_, 0))});
}

void writer_link::start_term(const partitions_claimed& claimed) {
  term_ = claimed;
  claim_serial_ = 0;
}

void writer_link::send(std::span<job* const> jobs, instant swept_until, steady_time now) {
  entry_batch batch{peers_.here(), term_.value().term, swept_until};
  batch.entries.reserve(jobs.size());
  unanswered_batch sent{jobs.size(), now};
  if (!jobs.empty()) ++batches_sent_;
  for (job* each : jobs) {
    each->at = stage::committing;
    each->batch = batches_sent_;
    each->stored_before = each->work->stored_at;
    each->work->ticket = static_cast<std::uint64_t>(each->id);
    weight_sent_ += each->weight + each->loaded_weight;
    sent.deadline = std::min(sent.deadline, deadline_set_by(*each->work, swept_until));
    batch.entries.push_back(std::move(each->work));
  }
  if (!jobs.empty()) unanswered_.emplace(batches_sent_, sent);
  for (const auto& [number, each] : unanswered_)
    batch.swept_until = std::min(batch.swept_until, each.deadline);
  // Should the link have ended just now, `peer_lost` is on its way.
  peers_.send(writer_on(writer_), std::move(batch));
}

void writer_link::on_returned(job& sent, indirect<batch_entry> work) {
  sent.at = stage::ready;
  sent.work = std::move(work);
  weight_sent_ -= sent.weight + sent.loaded_weight;
  if (const auto found = unanswered_.find(sent.batch); --found->second.jobs == 0) unanswered_.erase(found);
}

}  // namespace holdfast
