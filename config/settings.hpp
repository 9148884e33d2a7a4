#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "holdfast/base/rate_limit.hpp"
#include "holdfast/config/endpoint.hpp"
#include "holdfast/config/integrations.hpp"
#include "holdfast/domain/reservations/hold_defaults.hpp"
#include "holdfast/domain/stock/stock.hpp"

namespace holdfast {

struct limit_settings {
  /// A request that has not started by then is answered `busy`.
  millis wait{500};
  /// A request whose commit has taken this long is answered `unknown_outcome`. A pipelined request, which its
  /// listener slows down rather than refuses, may also wait this long to start.
  millis stall{3'000};
  /// Requests that are waiting or under way. A large one counts as several.
  std::int64_t queue = 20'000;

  /// New reservations.
  rate per_customer;
  rate per_channel;
  rate per_node;

  /// For each listener.
  std::int64_t connections = 10'000;
  /// How long a client may take to send a request that it has begun, or to read an answer.
  millis transfer{10'000};
  /// How long a connection may be silent between requests.
  millis idle{120'000};
  /// The memory for carts and orders that have yet to end. Those that do not fit cost a look-up.
  std::int64_t open_orders_mb = 128;
  /// An HTTP request that takes this long is logged. With 0, none is.
  millis slow{1'000};

  [[nodiscard]] millis patience(bool is_patient) const { return is_patient ? std::max(wait, stall) : wait; }
};

struct bucket_settings {
  /// A SKU gets a bucket for each so many requests a second.
  std::int64_t split_rate = 25'000;
  /// The most that it gets by itself. A policy may pin more.
  std::int64_t most = 8;
  /// Past this many SKUs in memory, a further one gets its first bucket only when it is in demand.
  std::int64_t eager_skus = 1'000;
  /// How long demand must stay low before buckets are merged.
  millis cool{5'000};
  /// How long a SKU stays in memory without a request.
  millis idle{60'000};
  /// Past this many SKUs in memory, the least recently used leave early.
  std::int64_t resident_skus = 200'000;
};

struct reconciler_settings {
  /// 0 leaves only the passes that are asked for.
  millis interval{60'000};
  bool alert_only = false;
};

struct peer_settings {
  /// A peer that has said nothing for this long is given up.
  millis silence{1'000};
  /// Where peers reach this node, if not where it listens.
  std::optional<endpoint> advertise;

  /// PEM files. With them, links use mutual TLS.
  std::filesystem::path ca;
  tls_identity identity;

  /// How often a node pings its peers, and tells the ledger that it is alive. A longer silence does not slow
  /// it, so that the setting can be raised one node at a time.
  [[nodiscard]] millis beat() const { return std::min(silence / 4, millis{250}); }
  [[nodiscard]] std::int64_t beats_per_silence() const { return silence / beat(); }

  /// A node that has not told the ledger so for this long counts as dead.
  [[nodiscard]] millis lease() const { return 3 * silence; }
};

/// It may hold a password, so it is never shown.
struct postgres_url {
  std::string text;

  friend bool operator==(const postgres_url&, const postgres_url&) = default;
};

struct settings {
  std::filesystem::path data = "holdfast-data";
  /// Without one, a node of a cluster goes by its address, and any other by "holdfast".
  std::string node;
  /// `endpoint{}` turns a listener off.
  endpoint http{"127.0.0.1", 7480};
  endpoint resp{"127.0.0.1", 7479};
  std::string log_level = "info";
  std::string log_format = "text";

  /// Without one, the ledger is a SQLite file in `data`.
  std::optional<postgres_url> ledger;
  /// Where to listen for other nodes.
  std::optional<endpoint> cluster;
  peer_settings peers;

  hold_defaults holds;
  warehouse_priorities priorities;
  limit_settings limits;
  bucket_settings buckets;
  reconciler_settings reconciler;

  /// With none, anyone may do anything, and the listeners stay on loopback.
  std::vector<access_key> keys;
  std::vector<callback_settings> callbacks;
  /// With it, both listeners speak only TLS.
  tls_identity tls;

  std::vector<webhook_settings> webhooks;
  std::optional<redis_address> redis;
  /// About how many events Redis keeps.
  std::int64_t stream_length = 1'000'000;

  /// Whether no other node can come to use the ledger.
  [[nodiscard]] bool is_alone() const { return !ledger && !cluster; }
};

}  // namespace holdfast
