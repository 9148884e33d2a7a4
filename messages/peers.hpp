#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "holdfast/domain/stock/allocation.hpp"
#include "holdfast/domain/stock/notices.hpp"
#include "holdfast/messages/address.hpp"
#include "holdfast/messages/client.hpp"
#include "holdfast/messages/writer_messages.hpp"

namespace holdfast {

class key_filter;

// What actors say to each other. Any of it may be lost, except what carries a caller's command within one
// node: every exchange has a time-out, and the writer checks the result. What crosses nodes is listed in
// `cluster/wire_messages.hpp`.

// Between a router and the coordinators of other nodes.

struct forwarded {
  node_number from{};
  /// The plan by which the commands are that coordinator's.
  std::int64_t plan = 0;
  std::vector<tagged_command> items;
};

struct relayed {
  std::vector<tagged_answer> items;
};

// Between coordinators, buckets and quota managers.

/// Finds its way back to one request of one attempt of one job.
struct take_ticket {
  std::uint64_t job = 0;
  std::uint32_t attempt = 0;
  std::uint32_t request = 0;
};

struct take_request {
  take_ticket ticket;
  demand wanted;
};

/// A coordinator asks for units of one SKU.
struct take_units {
  sku_name sku;
  node_number coordinator{};
  /// In a wide catalogue, most have one.
  boost::container::small_vector<take_request, 1> requests;
};

struct take_reply {
  take_ticket ticket;
  /// Empty for a refusal, which is only a hint.
  portions parts;
};

struct units_taken {
  sku_name sku;
  holdfast::epoch epoch = epoch::none;
  boost::container::small_vector<take_reply, 1> replies;
};

/// A coordinator asks a quota manager for all the SKUs of which it knows no bucket.
struct take_bundle {
  std::vector<take_units> items;
};

struct taken_bundle {
  std::vector<units_taken> items;
};

/// Tells a coordinator which buckets to ask. With none, it asks the quota manager.
struct bucket_list {
  sku_name sku;
  std::vector<any_address> buckets;
};

/// From the writer, in the order of its commits, and from coordinators that have grants to give back.
struct stock_news {
  std::vector<credit> credits;
  std::vector<invalidation> invalidations;
};

/// A coordinator no longer knows what became of its grants.
struct grants_lost {
  node_number coordinator{};
};

/// What a coordinator has been asked for since its last report.
struct demand_report {
  struct item {
    sku_name sku;
    std::int64_t requests_per_second = 0;
  };
  std::vector<item> items;
};

// Between a quota manager and its buckets. A round lasts from one deal to the next.

/// Replaces all that a bucket knows.
struct deal {
  holdfast::epoch epoch = epoch::none;
  std::uint64_t round = 0;
  pool_layout layout;
  pool_units own;
  pool_units ceiling;
};

/// Units went back on sale or, if negative, the writer took them: in this bucket, or in another.
struct restock {
  portions parts;
  bool is_yours = false;
};

/// Asks for all of a bucket's units. Until its next deal, it passes requests on.
struct gather {};

struct gathered {
  sku_name sku;
  std::uint64_t round = 0;
  pool_units unsold;
};

/// Asks for a gather: for requests that one share cannot decide or, with none, because the share is running
/// low.
struct call_for_units {
  std::uint64_t round = 0;
  take_units undecided;
};

struct dismiss {};

struct bucket_lost {
  sku_name sku;
  any_address bucket;
};

// Between a quota manager and those of other nodes, which host some of its buckets.

struct open_bucket {
  sku_name sku;
  node_number manager{};
};

struct bucket_opened {
  sku_name sku;
  any_address bucket;
};

struct close_bucket {
  node_number manager{};
  any_address bucket;
};

// The reconciler's snapshot.

struct take_snapshot {
  node_number reconciler{};
  std::uint64_t pass = 0;
};

/// Asks a coordinator to commit or give back every grant that it has of these SKUs. It travels behind all
/// such grants.
struct recall_grants {
  node_number manager{};
  std::uint64_t serial = 0;
  std::vector<sku_name> skus;
};

/// It travels behind the credits.
struct grants_recalled {
  std::uint64_t serial = 0;
  node_number coordinator{};
};

struct snapshot_page {
  enum class sequel : std::uint8_t { more, finished, failed };

  std::uint64_t pass = 0;
  sequel next = sequel::more;
  std::vector<sku_snapshot> items;
  /// While that node's coordinator has expiries to catch up with, how far it has come.
  instant expiry_backlog;
};

// From a router to every coordinator and to the SKU's quota manager, and back.

struct ask_activity {
  node_number router{};
  std::uint64_t serial = 0;
  sku_name sku;
  /// All that are counted together, in order.
  std::vector<sku_name> skus;
};

struct activity_told {
  struct item {
    node_number node{};
    node_activity figures;
  };
  std::uint64_t serial = 0;
  std::vector<item> items;
};

// Between the nodes' memberships.

struct ping {
  node_number from{};
  std::int64_t plan = 0;
};

// Within one node.

/// Commands that the router has checked and admitted.
struct admitted {
  submission work;
};

/// The link to a node has ended, and what was on its way in either direction may be lost.
struct peer_lost {
  node_number peer{};
};

/// Something has changed that should not wait for the next beat.
struct beat_now {};

struct plan_changed {};

struct cluster_seen {
  cluster_view view;
};

struct journal_grew {};

/// Every key stored at or before `watermark` is in one of `filters`.
struct keys_indexed {
  position watermark = 0;
  std::vector<std::shared_ptr<const key_filter>> filters;
};

/// Asks for `done` to be called once every command that came before has been answered.
struct drain {
  std::function<void()> done;
};

/// An actor's message to itself: a timer has run out, or a call to the ledger has returned.
struct continuation {
  std::function<void()> resume;
};

using router_actor =
    node_handle::extend_with<receiver_of<answer_batch, relayed, reads_answered, ask_activity, activity_told,
                                         peer_lost, cluster_seen, drain, continuation>>;
using coordinator_actor =
    receiver_of<admitted, forwarded, units_taken, taken_bundle, bucket_list, partitions_claimed, verdicts,
                report_sweep, call_up, recall_grants, ask_activity, keys_indexed, plan_changed, peer_lost,
                drain, continuation>;
using writer_actor =
    receiver_of<entry_batch, claim_partitions, read_batch, load_skus, read_unsold, check_writer,
                reload_writer, close_journal, cluster_seen, drain, continuation>;
using bucket_actor = receiver_of<take_units, deal, restock, gather, dismiss>;
using quota_manager_actor =
    receiver_of<take_units, take_bundle, call_for_units, gathered, bucket_lost, stock_news, grants_lost,
                skus_loaded, demand_report, open_bucket, bucket_opened, close_bucket, take_snapshot,
                grants_recalled, unsold_read, ask_activity, plan_changed, peer_lost, continuation>;
using reconciler_actor = receiver_of<admitted, snapshot_page, writer_checked, answer_batch, continuation>;
using indexer_actor = receiver_of<journal_grew, continuation>;
using membership_actor = receiver_of<ping, peer_lost, beat_now, drain, continuation>;

[[nodiscard]] inline address<bucket_actor> bucket_at(any_address where) {
  return {where};
}

[[nodiscard]] inline address<router_actor> router_on(node_number node) {
  return {{node, router_role}};
}

[[nodiscard]] inline address<coordinator_actor> coordinator_on(node_number node) {
  return {{node, coordinator_role}};
}

[[nodiscard]] inline address<writer_actor> writer_on(node_number node) {
  return {{node, writer_role}};
}

[[nodiscard]] inline address<quota_manager_actor> quota_manager_on(node_number node) {
  return {{node, quota_manager_role}};
}

[[nodiscard]] inline address<reconciler_actor> reconciler_on(node_number node) {
  return {{node, reconciler_role}};
}

[[nodiscard]] inline address<indexer_actor> indexer_on(node_number node) {
  return {{node, indexer_role}};
}

[[nodiscard]] inline address<membership_actor> membership_on(node_number node) {
  return {{node, membership_role}};
}

}  // namespace holdfast

// CAF carries these within a process as they are, and between processes as bytes.
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::forwarded)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::relayed)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::open_bucket)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::bucket_opened)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::close_bucket)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::grants_lost)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::ask_activity)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::activity_told)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::ping)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::peer_lost)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::beat_now)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::plan_changed)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::cluster_seen)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::take_units)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::units_taken)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::take_bundle)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::taken_bundle)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::bucket_list)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::stock_news)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::demand_report)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::deal)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::restock)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::gather)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::gathered)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::call_for_units)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::dismiss)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::bucket_lost)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::take_snapshot)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::recall_grants)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::grants_recalled)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::snapshot_page)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::admitted)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::journal_grew)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::keys_indexed)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::drain)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::continuation)
