#include "simulator/trial.hpp"

#include <boost/container_hash/hash.hpp>

#include "simulator/promise.hpp"
#include "simulator/saboteur.hpp"
#include "simulator/workload.hpp"

namespace holdfast::testing {
namespace {

constexpr millis sale_duration{5'000};
constexpr int bursts = 30;
constexpr int attempts_max = 4;

class trial {
public:
  trial(std::uint64_t seed, const planted_bug& bug, coverage& seen)
      : seen_(seen), time_(seed), all_(time_, seen.faults, bug), callers_(~seed) {}

  std::uint64_t run() {
    open_shop();
    for (int count = 0; count < bursts; ++count)
      time_.after(time_.up_to(sale_duration), [this] { send_burst(); });
    if (has_faults_) plan_faults();
    all_.run_for(sale_duration);

    for (machine* each : all_.running()) each->disarm();
    all_.replica().disarm();
    all_.run_for(has_faults_ ? fault_duration_max : random_commands::ttl_max);
    await_even_cluster();
    check_all_answered();
    check_holds_have_ended();
    sell_every_unit();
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
    for (const sku_name& sku : random_commands::skus)
      insist(adjust{"opening", sku, 1 + time_.below(40), "east"});
    insist(put_sale{random_commands::standing_sale});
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

  /// Throws unless some node gives a clear answer before long.
  const answer& insist(const command& request) {
    for (const instant give_up_at = time_.now + 5s; time_.now < give_up_at; all_.run_for(100ms)) {
      const std::vector<machine*> running = all_.running();
      const exchange& call = all_.send(*time_.any_of(running), request);
      all_.run_until([&] { return call.reply.has_value(); }, 10s);
      if (call.is_settled()) return call.reply.value();
    }
    throw broken_promise{
        fmt::format("stuck: with no fault left, call {} still has no clear answer", all_.calls().size() - 1)};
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

  /// Nobody asks after them, so the coordinators must have swept by themselves.
  void check_holds_have_ended() {
    all_.run_for(random_commands::ttl_max + all_.referee.clock().lead + 100ms);
    for (const auto& [id, hold] : all_.referee.shop().reservations) {
      promise(!hold->has_deadline(), "stranded: {} is still held after its deadline", id);
    }
  }

  /// With no help from the reconciler.
  void sell_every_unit() {
    insist(delete_sale{random_commands::standing_sale.name});
    insist(delete_sale{random_commands::passing_sale});
    for (const sku_name& sku : random_commands::skus) {
      for (const char* channel : {"shop", "web"}) {
        const units sellable = figures(insist(read_stock{.sku = sku, .channel = channel})).sellable;
        if (sellable == 0) continue;
        const answer& reply = insist(
            reserve{fmt::format("last {} {}", sku, channel), {{sku, sellable}}, hold_state::paid, channel});
        promise(outcome(reply) == "paid", "stranded: the last units of {} were refused as {}", sku,
                outcome(reply));
      }
      for (const auto& [warehouse, shelf] : all_.referee.shop().products.at(sku).shelves) {
        promise(shelf.available() == 0, "stranded: {} of {} in {} cannot be sold", shelf.available(), sku,
                warehouse);
      }
    }
  }

  void check_books() {
    const std::vector<std::string> faults = all_.feed.audit();
    promise(faults.empty(), "the books do not balance: {}", fmt::join(faults, "; "));
    if (has_faults_) return;
    insist(reconcile{});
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
    return checksum;
  }

  coverage& seen_;
  timeline time_;
  world all_;
  workload callers_;
  /// Without faults, any drift between the actors and the ledger is the product's own doing.
  bool has_faults_ = !time_.one_in(8);
  bool is_sale_over_ = false;
};

}  // namespace

std::uint64_t run_trial(std::uint64_t seed, const planted_bug& bug, coverage& seen) {
  return trial{seed, bug, seen}.run();
}

}  // namespace holdfast::testing
