#include "holdfast/publisher/subscription.hpp"

#include <prometheus/gauge.h>
#include <prometheus/registry.h>
#include <spdlog/spdlog.h>

#include "holdfast/persistence/sql/subscriber_table.hpp"
#include "holdfast/publisher/pause.hpp"

namespace holdfast {
namespace {

constexpr millis pause_after_failure{250};

prometheus::Gauge& gauge_of(const subscriber_spec& who, prometheus::Registry& metrics, const char* name,
                            const char* help) {
  return prometheus::BuildGauge().Name(name).Help(help).Register(metrics).Add(
      {{"kind", who.kind}, {"name", who.name}});
}

}  // namespace

subscription::subscription(subscriber_spec who, const ledger_access& ledger, prometheus::Registry& metrics)
    : who_(std::move(who)),
      ledger_(ledger),
      lag_(gauge_of(who_, metrics, "holdfast_subscriber_lag_seconds",
                    "Age of the oldest change that a webhook or Redis has yet to get from this node.")),
      is_failing_(gauge_of(who_, metrics, "holdfast_subscriber_failing",
                           "Whether delivery to a webhook or Redis is failing.")) {}

void subscription::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    try {
      if (!work()) pause_for(subscriber_poll_interval, stop);
    } catch (const storage_error& failure) {
      note_failure(failure.what());
      custody_checks_.make_due();
      pause_for(pause_after_failure, stop);
    }
    if (stop.stop_requested() || saves_.is_due()) keep_place();
  }
  subscriber_.reset();
  db_.reset();
}

bool subscription::work() {
  if (!db_) db_ = ledger_.connect();
  if (custody_checks_.is_due() || db_->generation() != generation_) check_custody();
  const bool has_more = subscriber_ && subscriber_->step();
  note_failure(subscriber_ ? subscriber_->failure() : std::nullopt);
  return has_more;
}

void subscription::check_custody() {
  if (sql::custody_of(*db_, who_.name, ledger_.here) == sql::custody::vacant)
    ledger_.write([&](sql::connection& db) { sql::claim_subscriber(db, who_.name, ledger_.here); });
  const bool is_ours = sql::custody_of(*db_, who_.name, ledger_.here) == sql::custody::ours;
  // After a reconnect, the subscriber may be ahead of the server that now has the ledger.
  if (std::exchange(generation_, db_->generation()) != db_->generation() || !is_ours) subscriber_.reset();
  if (is_ours && !subscriber_) {
    subscriber_ = who_.open(*db_, sql::place_of_subscriber(*db_, who_.name));
    kept_.reset();
  }
  sql::journal source = sql::journal::confirmed_in(*db_);
  const millis lag =
      subscriber_ ? sql::lag_at(source, subscriber_->reached(), ledger_.clock->now()) : millis{};
  lag_.Set(std::chrono::duration<double>{lag}.count());
}

void subscription::note_failure(std::optional<std::string> cause) {
  if (cause && !failure_) spdlog::warn("cannot deliver to {:?}, and will keep trying: {}", who_.name, *cause);
  if (!cause && failure_ && subscriber_) spdlog::info("delivering to {:?} again", who_.name);
  failure_ = std::move(cause);
  is_failing_.Set(failure_ ? 1 : 0);
}

void subscription::keep_place() {
  if (!subscriber_ || kept_ == std::pair{subscriber_->reached(), failure_}) return;
  try {
    ledger_.write([&](sql::connection& db) {
      sql::store_place(db, who_.name, ledger_.here, subscriber_->reached(), failure_);
    });
    kept_ = {subscriber_->reached(), failure_};
  } catch (const storage_error& failure) {
    spdlog::debug("cannot keep the place of {:?}: {}", who_.name, failure.what());
  }
}

}  // namespace holdfast
