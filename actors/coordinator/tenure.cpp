#include <algorithm>

#include "holdfast/actors/coordinator/coordinator.hpp"

namespace holdfast {
namespace {

constexpr millis claim_retry_delay{100};

}  // namespace

bool coordinator::is_behind_plan() const {
  return plan_heard_of_ > (tenure_ ? tenure_->plan : 0);
}

/// What the jobs know of their keys may no longer be the latest, so they start again, in their order. They
/// get new ids, which no reply to the old attempt can reach.
void coordinator::renew_tenure() {
  tenure_.reset();
  is_claiming_ = true;
  grants_.forget_all_buckets();
  std::vector<job*> all;
  jobs_.for_each([&](job& each) { all.push_back(&each); });
  std::ranges::sort(all, {}, &job::id);

  std::vector<job> earlier;
  for (job* each : all) {
    grants_.give_back(each->work);
    if (!each->is_expiry && !each->is_answered) earlier.push_back(std::move(*each));
    remove(*each);
  }
  for (job& each : earlier) {
    add_job(std::move(each.request), each.from, {each.is_patient, each.work.is_brief, each.work.by},
            each.give_up_at);
  }
  claim_partitions();
}

void coordinator::claim_partitions() {
  // The claim reads the plan from the ledger, which is at least as new as any that has been heard of.
  plan_heard_of_ = 0;
  write([here = peers().here()](ledger& writer) { return writer.claim(here); },
        [this](const fallible<tenure>& claimed) {
          if (!claimed) return lose_tenure(claimed.error());
          if (claimed->partitions.none()) return on_claimed(*claimed, {});
          // The keys are read after the claim, which no earlier commit can follow.
          read([](ledger_reader& reader) { return reader.summarise_keys(); },
               [this, claimed = *claimed](fallible<key_summary> keys) {
                 keys ? on_claimed(claimed, std::move(*keys)) : lose_tenure(keys.error());
               });
        });
}

void coordinator::on_claimed(const tenure& claimed, key_summary keys) {
  tenure_ = claimed;
  figures().is_coordinator_failing = false;
  is_claiming_ = false;
  claimed_at_ = time_of_day();
  keys_ = known_keys{std::move(keys)};
  expiries_ = expiry_schedule{claimed.swept_until};
  changed_during_sweep_.reset();
  if (claimed.plan > peers().plan()) peers().send(membership_on(peers().here()), beat_now{});
}

void coordinator::lose_tenure(const std::string& cause) {
  if (std::exchange(outage_, cause) != cause) spdlog::error("cannot use the ledger: {}", cause);
  figures().is_coordinator_failing = true;
  tenure_.reset();
  is_claiming_ = true;
  jobs_.for_each([&](job& each) {
    if (each.has_started() || each.is_expiry) turn_away(each, "cannot use the ledger: " + cause);
  });
  after(claim_retry_delay, [this] { claim_partitions(); });
}

}  // namespace holdfast
