#include <algorithm>
#include <utility>

#include "holdfast/actors/coordinator/coordinator.hpp"

namespace holdfast {
namespace {

constexpr millis claim_retry_delay{100};

}  // namespace

/// What the jobs know of their keys may no longer be the latest, so they start again, in their order. They
/// get new ids, which no reply to the old attempt can reach. Any whose entry may yet be stored must have been
/// answered.
void coordinator::renew_term() {
  if (!writer_.is_idle()) grants_.declare_lost();
  grants_.forget_all_buckets();
  std::vector<job*> all;
  jobs_.for_each([&](job& each) { all.push_back(&each); });
  std::ranges::sort(all, {}, &job::id);
  std::vector<job> earlier;
  for (job* each : all) {
    if (each->at != stage::committing) grants_.give_back(*each->work);
    if (!each->is_expiry && !each->is_answered) earlier.push_back(std::move(*each));
    remove(*each);
  }
  for (job& each : earlier)
    add_job(std::move(each.request), each.from, std::move(each.wishes), each.give_up_at);
  claim();
}

void coordinator::claim() {
  if (!writer_.claim()) lose_term("its writer cannot be reached");
}

void coordinator::on_claimed(const partitions_claimed& claimed) {
  if (!writer_.is_awaiting(claimed.serial)) return;
  if (claimed.failure) return lose_term(*claimed.failure);
  if (claimed.partitions.none()) return start_term(claimed, {});
  // The keys are read after the claim, which no commit of an earlier term can follow.
  offload(
      sides().looking_up, [](ledger_lookup& index) { return index.summarise_keys(); },
      [this, claimed](fallible<key_summary> keys) {
        if (!writer_.is_awaiting(claimed.serial)) return;
        figures().is_coordinator_failing = !keys || keys->head < claimed.head;
        if (!figures().is_coordinator_failing) return start_term(claimed, std::move(*keys));
        lose_term(keys ? "this node sees less of the journal than its writer does" : keys.error());
      });
}

void coordinator::start_term(const partitions_claimed& claimed, key_summary keys) {
  writer_.start_term(claimed);
  figures().is_coordinator_failing = false;
  records_.start_term(std::move(keys), static_cast<std::size_t>(options().limits.open_orders_mb) << 20);
  deferred_.start_term(time_of_day(), steady_now());
  expiries_ = expiry_schedule{claimed.swept_until};
  head_told_to_indexer_ = claimed.head;
  if (claimed.plan > peers().plan()) peers().send(membership_on(peers().here()), beat_now{});
  // If the term ended while the keys were being read, the writer says so again.
  send_to_writer({});
}

void coordinator::lose_term(const std::string& cause) {
  if (std::exchange(outage_, cause) != cause) spdlog::error("cannot use the ledger: {}", cause);
  if (!writer_.is_idle()) grants_.declare_lost();
  writer_.give_up();
  jobs_.for_each([&](job& each) {
    if (each.has_started() || each.is_expiry) turn_away(each, "cannot use the ledger: " + cause);
  });
  after(claim_retry_delay, [this] {
    if (!writer_.term() && writer_.is_awaiting(0)) claim();
  });
}

/// Answers the jobs whose verdicts may never come. The term must be renewed next.
void coordinator::abandon_batches(std::string_view cause) {
  jobs_.for_each([&](job& each) {
    if (each.at == stage::committing)
      reply_to(each, refusal(problem_code::unknown_outcome, "{}; send the same request again", cause));
  });
}

}  // namespace holdfast
