#include "holdfast/actors/meters.hpp"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

namespace holdfast {
namespace {

double in_seconds(std::chrono::nanoseconds duration) {
  return std::chrono::duration<double>{duration}.count();
}

}  // namespace

struct meters::instruments {
  prometheus::Gauge& gauge(const char* name, const char* help) {
    return prometheus::BuildGauge().Name(name).Help(help).Register(registry).Add({});
  }

  prometheus::Family<prometheus::Counter>& counters(const char* name, const char* help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
  }

  prometheus::Histogram& histogram(const char* name, const char* help, std::vector<double> bounds) {
    return prometheus::BuildHistogram().Name(name).Help(help).Register(registry).Add({}, std::move(bounds));
  }

  prometheus::Counter& differences_of(difference_kind kind) {
    return differences.Add({{"kind", std::string{holdfast::to_text(kind)}}});
  }

  prometheus::Registry registry;
  prometheus::Histogram& batch = histogram("holdfast_batch_commands", "Commands in one commit.",
                                           {1, 4, 16, 64, 256, 1'024, 4'096, 16'384});
  prometheus::Histogram& commit =
      histogram("holdfast_commit_seconds", "Time that a commit took, its sync included.",
                {0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5});
  prometheus::Counter& failed_commits =
      counters("holdfast_commit_failures_total", "Commits that were refused, or whose outcome is unknown.")
          .Add({});
  prometheus::Counter& takeovers =
      counters("holdfast_takeovers_total",
               "Times that this node got partitions of one that left or was lost.")
          .Add({});
  prometheus::Counter& passes =
      counters("holdfast_reconciler_passes_total", "Finished passes of the reconciler.").Add({});
  prometheus::Family<prometheus::Counter>& differences =
      counters("holdfast_reconciler_differences_total", "Differences that the reconciler found.");
};

meters::meters() : instruments_(std::make_unique<instruments>()) {
  // An alert on an increase would miss a series that first appears with the difference.
  for (int kind = 0; kind <= static_cast<int>(difference_kind::stale_mirror); ++kind)
    instruments_->differences_of(static_cast<difference_kind>(kind));
}

meters::~meters() = default;

void meters::note_commit(std::size_t commands, std::chrono::nanoseconds took) {
  instruments_->batch.Observe(static_cast<double>(commands));
  instruments_->commit.Observe(in_seconds(took));
}

void meters::note_failed_commit() {
  instruments_->failed_commits.Increment();
}

void meters::note_takeover() {
  instruments_->takeovers.Increment();
}

void meters::note_pass(const reconciliation& pass) {
  instruments_->passes.Increment();
  for (const difference& each : pass.differences) instruments_->differences_of(each.kind).Increment();
}

prometheus::Registry& meters::registry() {
  return instruments_->registry;
}

std::string meters::to_text(const readings& now) {
  const auto set = [&](const char* name, const char* help, auto value) {
    instruments_->gauge(name, help).Set(static_cast<double>(value));
  };
  set("holdfast_ready", "Whether the node can sell.", now.is_ready);
  set("holdfast_queue_depth", "Requests that are waiting or under way.", now.queued);
  set("holdfast_buckets", "Bucket actors on this node.", now.buckets);
  set("holdfast_partitions", "Partitions that this node owns.", now.partitions);
  set("holdfast_live_nodes", "Nodes that have lately been heard from in the ledger.", now.live_nodes);
  set("holdfast_indexer_lag_entries", "Entries of the journal that the stored index lacks.", now.unindexed);
  set("holdfast_expiry_lag_seconds", "How far the expiry of holds is behind.", in_seconds(now.expiry_lag));
  set("holdfast_waiters", "Reservations on a wait-list. Only the writer counts them.", now.waiters);
  set("holdfast_preorders", "Places in the queues of pre-orders. Only the writer counts them.",
      now.preorders);
  return prometheus::TextSerializer{}.Serialize(instruments_->registry.Collect());
}

}  // namespace holdfast
