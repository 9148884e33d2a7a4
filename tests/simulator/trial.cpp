#include "simulator/trial.hpp"

#include <boost/container_hash/hash.hpp>

#include "simulator/archivist.hpp"
#include "simulator/closing.hpp"
#include "simulator/follower.hpp"
#include "simulator/promise.hpp"
#include "simulator/saboteur.hpp"
#include "simulator/workload.hpp"

namespace holdfast::testing {
namespace {

constexpr millis sale_duration{5'000};
constexpr int bursts = 30;
constexpr int stories = 8;
constexpr int attempts_max = 4;

/// A run has few themes, so that the commands of each come often enough to meet each other.
themes draw_themes(timeline& time) {
  if (time.one_in(5)) return {};
  const auto draw = [&] { return time.one_in(2); };
  return {draw(), draw(), draw(), draw(), draw(), draw()};
}

class trial {
public:
  trial(std::uint64_t seed, const planted_bug& bug, coverage& seen)
      : seen_(seen), time_(seed), all_(time_, seen.faults, bug), callers_(~seed, themes_) {}

  std::uint64_t run() {
    open_shop();
    for (int count = 0; count < bursts; ++count)
      time_.after(time_.up_to(sale_duration), [this] { send_burst(); });
    for (int count = 0; count < stories; ++count)
      time_.after(time_.up_to(sale_duration - 500ms), [this] { start_story(); });
    if (has_faults_) plan_faults();
    marketplace_.start();
    if (time_.one_in(3)) bookkeeper_.start();
    all_.run_for(sale_duration);

    for (machine* each : all_.running()) each->disarm();
    all_.replica().disarm();
    all_.run_for(has_faults_ ? fault_duration_max : random_commands::ttl_max);
    await_even_cluster();
    bookkeeper_.finish();
    check_all_answered();
    check_queues_are_served(all_);
    check_holds_have_ended(all_);
    marketplace_.check_copy();
    sell_every_unit(all_);
    marketplace_.check_copy();
    check_books();
    return sum_up();
  }

private:
  void open_shop() {
    for (std::size_t slot = 0; slot < all_.slots(); ++slot) {
      const bool joins_late = has_faults_ && slot > 0 && time_.one_in(3);
      joins_late ? time_.after(time_.up_to(sale_duration), [this, slot] { all_.start(slot); })
                 : all_.start(slot);
    }
    if (!has_faults_) await_even_cluster();
    for (const command& each : callers_.opening()) all_.insist(each);
  }

  /// A run uses few kinds of fault, so that each comes often enough to meet itself.
  void plan_faults() {
    std::vector<fault> kinds(1 + time_.below(6));
    for (fault& kind : kinds) kind = static_cast<fault>(time_.below(fault_names.size()));
    for (std::int64_t left = 1 + time_.below(14); left > 0; --left) {
      // Most strike while commands are on their way.
      const millis at = time_.up_to(sale_duration - 50ms);
      time_.after(at, [this] { send_burst(); });
      time_.after(at + time_.up_to(30ms),
                  [this, kind = time_.any_of(kinds)] { strike(all_, kind, seen_.faults); });
    }
  }

  void send_burst() {
    for (std::int64_t left = 1 + time_.below(7); left > 0; --left) {
      time_.after(time_.up_to(15ms), [this] { submit(callers_.next_submission(time_.now), attempts_max); });
    }
  }

  void start_story() {
    millis delay{};
    for (const story_step& step : callers_.next_story(time_.now)) {
      delay += step.pause;
      time_.after(delay, [this, requests = step.requests] {
        submit(callers_.as_submission(requests), attempts_max);
      });
    }
  }

  /// A caller tries another node after a while, and now and then repeats itself for no reason.
  void submit(const std::vector<request_with_options>& requests, int attempts_left) {
    const std::vector<machine*> running = all_.running();
    if (running.empty() || requests.empty() || attempts_left == 0 || is_sale_over_) return;
    const std::size_t first = all_.calls().size();
    all_.send_together(*time_.any_of(running), requests);
    const std::size_t end = all_.calls().size();
    time_.after(time_.up_to(time_.one_in(4) ? 10ms : 1500ms), [this, first, end, attempts_left] {
      std::vector<request_with_options> again;
      for (std::size_t at = first; at < end; ++at) {
        const exchange& call = all_.calls()[at];
        if (!call.is_settled() || time_.one_in(10)) again.push_back(call.sent);
      }
      submit(again, attempts_left - 1);
    });
  }

  bool is_even_by(machine& witness) {
    const exchange& call = all_.send(witness, read_status{});
    if (!all_.run_until([&] { return call.reply.has_value(); }, 100ms)) return false;
    const auto& status = std::get<node_status>(*call.reply);
    const auto count = static_cast<std::int64_t>(all_.slots());
    return status.ready && std::ranges::count_if(status.nodes, [&](const member_status& each) {
                             return each.alive && each.partitions >= partition_count / count;
                           }) == count;
  }

  void await_even_cluster() {
    const instant give_up_at = time_.now + 20s;
    for (std::size_t agreeing = 0; agreeing < all_.slots();) {
      promise(time_.now < give_up_at, "stuck: the nodes do not come to share the partitions");
      if (all_.node(agreeing) != nullptr && is_even_by(*all_.node(agreeing))) {
        ++agreeing;
      } else {
        agreeing = 0;
        all_.run_for(200ms);
      }
    }
  }

  void check_all_answered() {
    is_sale_over_ = true;
    const auto is_owed = [&](const exchange& call) {
      return !call.reply && std::ranges::count(all_.running(), call.node, &machine::number) > 0;
    };
    for (std::size_t at = 0; at < all_.calls().size(); ++at) {
      promise(all_.run_until([&] { return !is_owed(all_.calls()[at]); }, 15s),
              "stuck: call {} was never answered", at);
    }
  }

  void check_books() {
    const std::vector<std::string> faults = all_.feed.audit(bookkeeper_.copies());
    promise(faults.empty(), "the books do not balance: {}", fmt::join(faults, "; "));
    if (has_faults_) return;
    all_.insist(reconcile{});
    for (const exchange& call : all_.calls()) {
      if (const auto* pass = std::get_if<reconciliation>(&call.reply.value());
          pass != nullptr && !pass->differences.empty()) {
        throw broken_promise{"drift: with no fault, the reconciler found that " +
                             pass->differences.front().detail};
      }
    }
  }

  std::uint64_t sum_up() {
    std::size_t checksum = time_.below(std::numeric_limits<std::int64_t>::max());
    for (const exchange& call : all_.calls()) {
      const std::string result = call.reply ? outcome(*call.reply) : "none";
      ++seen_.commands.at(call.sent.request.index());
      ++seen_.answers[result];
      boost::hash_combine(checksum, std::tuple{result, call.answered_at.time_since_epoch().count()});
    }
    const history& past = all_.referee.past();
    for (const auto& [why, times] : past.causes()) seen_.causes.at(static_cast<std::size_t>(why)) += times;
    std::ranges::transform(seen_.paths, past.paths(), seen_.paths.begin(), std::plus{});
    return checksum;
  }

  coverage& seen_;
  timeline time_;
  world all_;
  themes themes_ = draw_themes(time_);
  workload callers_;
  follower marketplace_{all_};
  archivist bookkeeper_{all_};
  /// Without faults, any drift between the actors and the ledger is the product's own doing.
  bool has_faults_ = !time_.one_in(8);
  bool is_sale_over_ = false;
};

}  // namespace

std::uint64_t run_trial(std::uint64_t seed, const planted_bug& bug, coverage& seen) {
  return trial{seed, bug, seen}.run();
}

}  // namespace holdfast::testing
