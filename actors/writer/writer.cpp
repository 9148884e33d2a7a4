#include "holdfast/actors/writer/writer.hpp"

#include <utility>

#include "holdfast/actors/spawn.hpp"

namespace holdfast {
namespace {

constexpr millis ledger_retry_delay{100};

partition_set partitions_owned_by(node_number node, const cluster_view& plan) {
  partition_set owned;
  for (std::size_t partition = 0; partition < partition_count; ++partition)
    owned[partition] = plan.owners.at(partition) == node;
  return owned;
}

}  // namespace

writer::standing::standing(writer_term claimed, steady_time now)
    : token(claimed.token),
      head(claimed.head),
      marked(claimed.head),
      dated_until(claimed.dated_until),
      closed(claimed.closed),
      books(std::move(claimed.books)),
      memory(token, books.warehouses, claimed.queued_skus),
      coordinators(token, claimed.swept_until),
      checkpoints(head, now) {}

writer::behavior_type writer::make_behavior() {
  return {
      [this](entry_batch& batch) {
        on_entries(std::move(batch));
        resume_after_mail();
      },
      [this](read_batch& batch) {
        on_reads(std::move(batch));
        resume_after_mail();
      },
      [this](const claim_partitions& claim) {
        claims_[claim.coordinator] = claim;
        if (claim.plan > plan_.plan) peers().send(membership_on(peers().here()), beat_now{});
        advance();
      },
      [this](load_skus& request) {
        loads_[request.manager] = std::move(request);
        deal_skus();
        advance();
      },
      [this](const read_unsold& request) { tell_unsold(request); },
      [this](const check_writer& request) {
        on_check(request);
        advance();
      },
      [this](reload_writer /*request*/) {
        is_reload_wanted_ = true;
        advance();
      },
      [this](const close_journal& request) {
        close_books(request.wanted);
        advance();
      },
      [this](cluster_seen& news) {
        plan_ = std::move(news.view);
        // A claim waits for one look at the ledger, not for a plan that a restore may have undone.
        for (auto& [node, claim] : claims_) claim.plan = 0;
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
  };
}

/// Does all that has become possible. Terms begin and end only between commits.
void writer::advance() {
  if (!flight_) {
    if (on_drained_) return stop();
    const bool is_planned = plan_.owners.at(writer_partition) == peers().here();
    if (term_ && (std::exchange(is_reload_wanted_, false) || !is_planned)) end_term();
    if (!is_planned) figures().is_writer_failing = false;
    if (!term_) return is_planned ? claim_ledger() : void();
    grant_claims();
    check_memory();
    commit();
  }
  load();
  keep_up();
}

void writer::claim_ledger() {
  if (std::exchange(is_claiming_, true)) return;
  offload(
      sides().writing, [here = peers().here()](ledger& books) { return books.claim(here); },
      [this](fallible<std::optional<writer_term>> claimed) { on_ledger_claimed(std::move(claimed)); });
}

void writer::on_ledger_claimed(fallible<std::optional<writer_term>> claimed) {
  figures().is_writer_failing = !claimed;
  if (claimed && *claimed) {
    is_claiming_ = is_reload_wanted_ = false;
    outage_.reset();
    term_ = std::make_unique<standing>(std::move(**claimed), steady_now());
    return deal_skus();
  }
  if (claimed) {
    // The ledger has a newer plan than this node.
    peers().send(membership_on(peers().here()), beat_now{});
  } else {
    for (const auto& [node, claim] : std::exchange(claims_, {}))
      peers().send(coordinator_on(node), partitions_claimed{claim.serial, claimed.error()});
  }
  pause_claims();
}

void writer::pause_claims() {
  is_claiming_ = true;
  after(ledger_retry_delay, [this] { is_claiming_ = false; });
}

void writer::end_term() {
  for (const coordinator_terms::holder& each : term_->coordinators.standing()) depose(each);
  for (const auto* waiting : {&term_->reads, &term_->unloaded_reads}) {
    for (const waiting_reads& each : *waiting)
      peers().send(router_on(each.batch.router), reads_answered{each.batch.serial});
  }
  for (const memory_check& each : term_->checks) fail_check(each.request, "the writer has changed");
  figures().waiters = figures().preorders = 0;
  term_.reset();
}

/// A last checkpoint leaves the tables whole for whoever reads them, and makes the next start quick.
void writer::stop() {
  const std::optional<position> head = term_ ? std::optional{term_->head} : std::nullopt;
  if (term_) end_term();
  const std::function<void()> then = std::exchange(*on_drained_, {});
  if (!then) return;
  if (!head) return then();
  offload(
      sides().upkeep,
      [head = *head](ledger_upkeep& books) {
        while (books.checkpoint(head) < head) {
        }
        return head;
      },
      [then](const fallible<position>& reached) {
        if (!reached) spdlog::warn("cannot store a last checkpoint: {}", reached.error());
        then();
      });
}

void writer::grant_claims() {
  const std::size_t granted = std::erase_if(claims_, [&](const auto& pending) {
    const auto& [node, claim] = pending;
    if (claim.plan > plan_.plan) return false;
    std::vector<coordinator_terms::holder> ended;
    partitions_claimed claimed = term_->coordinators.grant(node, partitions_owned_by(node, plan_), ended);
    for (const coordinator_terms::holder& each : ended) depose(each);
    claimed.serial = claim.serial;
    claimed.plan = plan_.plan;
    claimed.head = term_->head;
    peers().send(coordinator_on(node), std::move(claimed));
    return true;
  });
  if (granted > 0) repeat_calls();
}

/// The next commit judges its entries by this and stores it, so nothing that it allows to leave can change.
void writer::close_books(const closing& wanted) {
  if (!term_ || wanted.until > term_->head || wanted.before <= term_->closed.before) return;
  term_->closed = {std::max(wanted.until, term_->closed.until), wanted.before};
  term_->is_mark_due = true;
  term_->checkpoints.want(term_->head);
}

void writer::depose(const coordinator_terms::holder& ended) {
  for (entry_batch& batch : term_->entries.take_term(ended.term))
    give_back(std::move(batch), commit_status::deposed);
  give_back({ended.node, ended.term}, commit_status::deposed);
}

void writer::give_back(entry_batch batch, std::optional<commit_status> status, const std::string& failure) {
  peers().send(
      coordinator_on(batch.coordinator),
      verdicts{
          .term = batch.term, .status = status, .failure = failure, .entries = std::move(batch.entries)});
}

writer_actor spawn_writer(caf::actor_system& system, context_ptr shared) {
  return system.spawn<writer>(std::move(shared));
}

}  // namespace holdfast
