#include <set>

#include "holdfast/actors/node_actor.hpp"
#include "holdfast/actors/outbox.hpp"
#include "holdfast/actors/spawn.hpp"

namespace holdfast {
namespace {

constexpr std::size_t levels_per_page = 1'000;
constexpr std::size_t deadlines_per_page = 500;
constexpr std::size_t waiting_callers_max = 1'000;

/// Any more are left for the next pass.
constexpr std::size_t overdue_holds_per_pass_max = 5'000;

constexpr std::chrono::seconds overdue_grace{1};

/// Compares the actors with the ledger, and the ledger with itself. A pass takes a snapshot of the SKUs in
/// each node's buckets, checks the writer's memory, the levels and the mirror in Redis, sweeps the deadlines,
/// and keeps what it found. It repairs actors, never the ledger's figures.
class reconciler : public node_actor<reconciler_actor> {
public:
  using node_actor::node_actor;

  const char* name() const override { return "reconciler"; }

  behavior_type make_behavior() override {
    schedule_pass();
    return {
        [this](const admitted& request) { on_request(request.work); },
        [this](const snapshot_page& page) { on_snapshot_page(page); },
        [this](writer_checked& page) { on_writer_checked(page); },
        [this](const answer_batch& answers) { on_expired(answers); },
        [](const continuation& next) { next.resume(); },
    };
  }

  void on_exit() override {
    if (pass_) waiting_.insert(waiting_.end(), pass_->callers.begin(), pass_->callers.end());
    tell(waiting_, refusal(problem_code::busy, "the reconciler has stopped"));
    waiting_.clear();
    pass_.reset();
  }

private:
  struct pass {
    std::vector<caller> callers;
    reconciliation result;
    /// The nodes whose snapshot has not finished. The last of them is being counted.
    std::vector<node_number> uncounted;
    bool is_checking_writer = false;
    steady_time last_page_at;
    /// They count only for SKUs whose rows turn out to be sound.
    std::vector<holdfast::difference> in_writer;
    /// Deadlines after this are still the coordinators' business.
    instant sweep_until;
    /// Stops short of an overdue hold, so that the next pass looks at it again.
    deadline_cursor checked_until;
    std::size_t overdue_holds = 0;
    std::size_t expiries_awaited = 0;
  };

  void schedule_pass() {
    if (options().reconciler.interval == millis::zero()) return;
    after(options().reconciler.interval, [this] {
      // A pass covers the whole cluster, so one node makes it.
      if (!pass_ && peers().writer().node == peers().here()) start_pass();
      schedule_pass();
    });
  }

  /// A caller gets a pass that began after it asked.
  void on_request(const submission& request) {
    for (const tagged_command& item : request.items) {
      const caller from{{request.reply_to}, item.tag};
      if (waiting_.size() < waiting_callers_max) {
        waiting_.push_back(from);
      } else {
        tell({from},
             refusal(problem_code::busy, "{} callers are waiting for the reconciler", waiting_.size()));
      }
    }
    if (!pass_) start_pass();
  }

  void start_pass() {
    pass_ = pass{.callers = std::exchange(waiting_, {}),
                 .uncounted = peers().workers(),
                 .last_page_at = steady_now(),
                 .sweep_until = time_of_day() - overdue_grace};
    ++pass_number_;
    count_next_node();
    watch_snapshot();
  }

  void count_next_node() {
    pass_->is_checking_writer = pass_->uncounted.empty();
    if (pass_->is_checking_writer)
      return void(peers().send(peers().writer(), check_writer{peers().here(), pass_number_}));
    peers().send(quota_manager_on(pass_->uncounted.back()), take_snapshot{peers().here(), pass_number_});
  }

  void watch_snapshot() {
    after(options().limits.stall, [this, number = pass_number_] {
      if (number != pass_number_ || !pass_ || (pass_->uncounted.empty() && !pass_->is_checking_writer))
        return;
      if (steady_now() - pass_->last_page_at < options().limits.stall) return watch_snapshot();
      abandon(pass_->is_checking_writer ? "the writer did not answer"
                                        : "the snapshot of the buckets did not finish");
    });
  }

  void on_snapshot_page(const snapshot_page& page) {
    if (!pass_ || page.pass != pass_number_) return;
    if (page.next == snapshot_page::sequel::failed)
      return abandon("the coordinators did not all settle their grants for the snapshot");
    pass_->last_page_at = steady_now();
    pass_->sweep_until = std::min(pass_->sweep_until, page.expiry_backlog - millis{1});
    pass_->result.checked += std::ssize(page.items);
    for (const sku_snapshot& snapshot : page.items) {
      std::vector<holdfast::difference> found = compare(snapshot);
      const sku_name& sku = snapshot.in_ledger.sku;
      const bool is_repaired = !found.empty() && !options().reconciler.alert_only &&
                               peers().send(peers().manager_of(sku), stock_news{.invalidations = {{sku}}});
      for (holdfast::difference& each : found) {
        each.repaired = is_repaired;
        pass_->result.differences.push_back(std::move(each));
      }
    }
    if (page.next == snapshot_page::sequel::more) return;
    pass_->uncounted.pop_back();
    count_next_node();
  }

  void on_writer_checked(writer_checked& page) {
    if (!pass_ || page.pass != pass_number_ || !pass_->is_checking_writer) return;
    if (page.failure) return abandon(*page.failure);
    pass_->last_page_at = steady_now();
    std::ranges::move(page.differences, std::back_inserter(pass_->in_writer));
    pass_->is_checking_writer = !page.is_last;
    if (page.is_last) check_levels({});
  }

  /// Where a level is unbalanced, it is the row that is wrong, and the writer had better keep its memory.
  void judge_writer() {
    std::vector<holdfast::difference>& found = pass_->result.differences;
    std::set<std::optional<sku_name>> unbalanced;
    for (const holdfast::difference& each : found) {
      if (each.kind == difference_kind::unbalanced_level) unbalanced.insert(each.sku);
    }
    std::erase_if(pass_->in_writer,
                  [&](const holdfast::difference& each) { return unbalanced.contains(each.sku); });
    const auto is_repairable = [](const holdfast::difference& each) {
      return each.kind != difference_kind::unbalanced_level;
    };
    const bool is_reloaded = !options().reconciler.alert_only &&
                             std::ranges::any_of(pass_->in_writer, is_repairable) &&
                             peers().send(peers().writer(), reload_writer{});
    for (holdfast::difference& each : pass_->in_writer) {
      each.repaired = is_reloaded && is_repairable(each);
      found.push_back(std::move(each));
    }
  }

  /// Goes on with `then` if the ledger answers, and abandons the pass if not.
  auto or_abandon(auto then) {
    return [this, then](auto result) { result ? then(*result) : abandon(result.error()); };
  }

  void check_levels(const stock_key& after_key) {
    offload(
        sides().upkeep,
        [after_key](ledger_upkeep& books) { return books.check_levels(after_key, levels_per_page); },
        or_abandon([this](level_page& page) {
          pass_->result.checked += page.checked;
          std::ranges::move(page.differences, std::back_inserter(pass_->result.differences));
          if (page.next) return check_levels(*page.next);
          judge_writer();
          check_mirror();
        }));
  }

  /// No answer depends on Redis, so a pass goes on without it.
  void check_mirror() {
    if (!shared_context()->mirroring) return start_sweep();
    offload(
        *sides().mirroring,
        [should_repair = !options().reconciler.alert_only](stock_mirror& mirror) {
          return mirror.check(should_repair);
        },
        [this](fallible<reconciliation> found) {
          if (found) {
            pass_->result.checked += found->checked;
            std::ranges::move(found->differences, std::back_inserter(pass_->result.differences));
          } else {
            spdlog::warn("the reconciler could not check the mirror: {}", found.error());
          }
          start_sweep();
        });
  }

  void start_sweep() {
    offload(
        sides().upkeep, [](ledger_upkeep& books) { return books.last_reconciliation(); },
        or_abandon([this](const std::optional<kept_reconciliation>& last) {
          if (last) pass_->checked_until = last->checked_until;
          sweep(pass_->checked_until, pass_->sweep_until);
        }));
  }

  void sweep(deadline_cursor from, instant until) {
    offload(
        sides().indexing,
        [from, until](ledger_lookup& index) {
          return index.overdue(partition_set{}.set(), from, until, deadlines_per_page);
        },
        or_abandon([this, until](overdue_page& page) {
          for (overdue_hold& hold : page.holds) {
            pass_->result.differences.push_back({.kind = difference_kind::overdue_hold,
                                                 .reservation = std::move(hold.id),
                                                 .detail = "the hold is open past its deadline"});
          }
          pass_->overdue_holds += page.holds.size();
          if (pass_->overdue_holds == 0) pass_->checked_until = page.next;
          const bool has_more = page.next_due.value_or(instant::max()) <= until;
          has_more && pass_->overdue_holds < overdue_holds_per_pass_max ? sweep(page.next, until)
                                                                        : expire_overdue();
        }));
  }

  /// A coordinator expires an overdue hold before it does anything else with it, so reading it is the repair.
  void expire_overdue() {
    const std::vector<holdfast::difference>& found = pass_->result.differences;
    submission reads{answer_sink{reconciler_actor{this}}};
    for (std::size_t at = 0; at < found.size() && !options().reconciler.alert_only; ++at) {
      if (found[at].kind != difference_kind::overdue_hold) continue;
      reads.items.push_back({at, read_reservation{found[at].reservation.value()}, {true, true}});
    }
    pass_->expiries_awaited = reads.items.size();
    if (reads.items.empty() || !peers().send(router_on(peers().here()), std::move(reads))) keep_result();
  }

  void on_expired(const answer_batch& answers) {
    for (const tagged_answer& each : answers.items) {
      pass_->result.differences.at(each.tag).repaired = std::holds_alternative<receipt>(each.reply);
    }
    pass_->expiries_awaited -= answers.items.size();
    if (pass_->expiries_awaited == 0) keep_result();
  }

  void keep_result() {
    pass_->result.finished_at = time_of_day();
    figures().measured.note_pass(pass_->result);
    log_differences();
    offload(
        sides().upkeep,
        [result = pass_->result, until = pass_->checked_until](ledger_upkeep& books) {
          books.keep(result, until);
          return result;
        },
        [this](fallible<reconciliation> kept) {
          if (!kept) spdlog::error("cannot keep what the reconciler found: {}", kept.error());
          pass_->result.is_stored = kept.has_value();
          figures().unstored_pass.set(kept ? std::nullopt : std::optional{pass_->result});
          end_pass(pass_->result);
        });
  }

  void log_differences() {
    for (const holdfast::difference& each : pass_->result.differences) {
      std::string subject = each.reservation ? fmt::format("reservation {:?}", each.reservation->text())
                                             : fmt::format("SKU {:?}", each.sku.value_or("").text());
      if (each.warehouse) subject += fmt::format(" in {:?}", each.warehouse->text());
      spdlog::warn("reconciler: {} of {}: {}{}", to_text(each.kind), subject, each.detail,
                   each.repaired ? " (repaired)" : "");
    }
  }

  void abandon(const std::string& cause) {
    log_differences();
    spdlog::warn("the reconciler gave up a pass: {}", cause);
    end_pass(refusal(problem_code::busy, "the reconciler gave up: {}", cause));
  }

  void end_pass(const answer& outcome) {
    tell(pass_->callers, outcome);
    pass_.reset();
    if (!waiting_.empty()) start_pass();
  }

  void tell(const std::vector<caller>& callers, const answer& outcome) {
    outbox answers{peers()};
    for (const caller& each : callers) answers.add(each, answer{outcome});
    answers.flush();
  }

  std::uint64_t pass_number_ = 0;
  std::optional<pass> pass_;
  std::vector<caller> waiting_;
};

}  // namespace

reconciler_actor spawn_reconciler(caf::actor_system& system, context_ptr shared) {
  return system.spawn<reconciler>(std::move(shared));
}

}  // namespace holdfast
