#include "simulator/saboteur.hpp"

namespace holdfast::testing {
namespace {

class saboteur {
public:
  saboteur(world& all, machine& victim)
      : all_(all),
        time_(all.time),
        victim_(victim),
        others_(all.running()),
        duration_(time_.up_to(time_.one_in(3) ? 300ms : fault_duration_max)) {
    std::erase(others_, &victim);
  }

  /// Returns whether it has taken effect.
  bool inflict(fault kind) {
    switch (kind) {
      case fault::crash: victim_.plug().close_all(); [[fallthrough]];
      case fault::power_cut: all_.cut_power(victim_); return true;
      case fault::shutdown: victim_.shut_down(); return true;
      case fault::freeze: victim_.freeze(duration_); return true;
      case fault::link_dropped:
      case fault::link_slowed:
      case fault::link_cut: return !others_.empty() && spoil_link(kind, *time_.any_of(others_));
      case fault::node_cut_off:
        for (machine* other : others_) cut(*other, true);
        return !others_.empty();
      case fault::clock_skewed: skew_clock(); return true;
      case fault::ledger_stalled: victim_.stall_ledger(duration_); return true;
      case fault::ledger_away: lose_ledger(); return true;
      case fault::actor_killed: return victim_.kill_actor();
      case fault::units_invented: return victim_.invent_units();
      case fault::batch_delayed: return delay_batches();
      case fault::reply_lost: victim_.lose_next_verdict(); return false;
      case fault::commit_unconfirmed:
      case fault::history_shortened: lose_standby(kind); return false;
      case fault::crash_after_commit:
      case fault::freeze_after_commit:
      case fault::commit_refused:
      case fault::commit_unknown_and_lost:
      case fault::commit_unknown_but_stored:
        time_.one_in(6) ? victim_.spoil_next_plan(kind) : victim_.spoil_next_commit(kind);
    }
    return false;
  }

private:
  bool spoil_link(fault kind, machine& other) {
    if (!victim_.plug().is_linked_to(other.number())) return false;
    if (kind == fault::link_dropped) victim_.plug().hang_up(other.number());
    if (kind == fault::link_slowed) victim_.plug().from(other.number()).slow_until = time_.now + duration_;
    if (kind == fault::link_cut) cut(other, time_.one_in(2));
    return true;
  }

  /// The writer hears the victim only much later, perhaps after it has given its partitions to another.
  bool delay_batches() {
    const auto writer = std::ranges::find(others_, victim_.writer(), &machine::number);
    if (writer != others_.end()) (*writer)->stop_hearing(victim_, duration_);
    return writer != others_.end();
  }

  void lose_standby(fault kind) {
    all_.replica().miss_next_append(kind, duration_);
    for (const millis delay : {duration_ / 4, duration_ / 2}) {
      time_.after(delay, [&all = all_] {
        if (const std::vector<machine*> running = all.running(); !running.empty())
          all.send(*all.time.any_of(running), list_events{.limit = page_size_max});
      });
    }
  }

  void cut(machine& other, bool both_ways) {
    victim_.stop_hearing(other, duration_);
    if (both_ways) other.stop_hearing(victim_, duration_);
  }

  /// A node's clock is set right at its next beat. Until then, one that has jumped ahead ends holds early.
  void skew_clock() {
    const millis jump = time_.one_in(2) ? -duration_ : duration_ / 10;
    victim_.skew_clock(jump);
    all_.referee.allow_for_clock_jump(jump);
  }

  void lose_ledger() {
    victim_.lose_ledger(duration_);
    if (time_.one_in(2)) return;
    for (machine* other : others_) other->lose_ledger(duration_);
  }

  world& all_;
  timeline& time_;
  machine& victim_;
  std::vector<machine*> others_;
  millis duration_;
};

}  // namespace

void strike(world& all, fault kind, fault_counts& faults) {
  const std::vector<machine*> running = all.running();
  if (running.empty()) return;
  machine& victim = *all.time.any_of(running);
  const node_number number = victim.number();
  if (saboteur{all, victim}.inflict(kind)) faults.note(kind, number);
}

}  // namespace holdfast::testing
