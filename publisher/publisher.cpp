#include "holdfast/publisher/publisher.hpp"

#include <deque>
#include <thread>

#include <pthread.h>

#include "holdfast/config/subscriber_names.hpp"
#include "holdfast/persistence/sql/subscriber_table.hpp"
#include "holdfast/publisher/redis/event_stream.hpp"
#include "holdfast/publisher/redis/mirror_check.hpp"
#include "holdfast/publisher/redis/mirror_feed.hpp"
#include "holdfast/publisher/subscription.hpp"
#include "holdfast/publisher/webhooks/webhook.hpp"

namespace holdfast {
namespace {

std::vector<subscriber_spec> subscribers_of(const settings& options, const ledger_access& ledger) {
  std::vector<subscriber_spec> all;
  all.reserve(options.webhooks.size());
  for (const webhook_settings& hook : options.webhooks) {
    all.push_back({subscriber_name(hook), "webhook", 0, [hook](sql::connection& db, position reached) {
                     return open_webhook(hook, db, reached);
                   }});
  }
  if (!options.redis) return all;
  const redis_address& where = *options.redis;
  all.push_back({mirror_subscriber, "redis", 0, [where, &ledger](sql::connection& db, position reached) {
                   return redis::open_mirror_feed(where, ledger, db, reached);
                 }});
  const std::int64_t length = options.stream_length;
  all.push_back({stream_subscriber, "redis", length, [where, length](sql::connection& db, position reached) {
                   return redis::open_event_stream(where, length, db, reached);
                 }});
  return all;
}

}  // namespace

struct publisher::parts {
  ledger_access ledger;
  std::stop_source stopping;
  std::unique_ptr<stock_mirror> mirror;
  std::deque<subscription> subscriptions;
  std::vector<std::jthread> threads;
};

publisher::publisher(const settings& options, ledger_access ledger, prometheus::Registry& metrics)
    : parts_(std::make_unique<parts>()) {
  parts& all = *parts_;
  all.ledger = std::move(ledger);
  for (subscriber_spec& each : subscribers_of(options, all.ledger)) {
    all.ledger.write(
        [&](sql::connection& db) { sql::enrol_subscriber(db, each.name, each.kind, each.history); });
    all.subscriptions.emplace_back(std::move(each), all.ledger, metrics);
  }
  if (options.redis)
    all.mirror = redis::make_mirror_check(*options.redis, all.ledger, all.stopping.get_token());
  for (subscription& each : all.subscriptions) {
    std::jthread& thread = all.threads.emplace_back([&each](const std::stop_token& stop) { each.run(stop); });
    pthread_setname_np(thread.native_handle(), "holdfast-subscriber");
  }
}

publisher::~publisher() = default;

stock_mirror* publisher::mirror() const {
  return parts_->mirror.get();
}

void publisher::stop() {
  parts_->stopping.request_stop();
  for (std::jthread& thread : parts_->threads) thread.request_stop();
  parts_->threads.clear();
}

}  // namespace holdfast
