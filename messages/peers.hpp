#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "holdfast/domain/allocation.hpp"
#include "holdfast/domain/notices.hpp"
#include "holdfast/messages/address.hpp"
#include "holdfast/messages/client.hpp"

namespace holdfast {

class key_filter;

// What a node's actors say to each other. Any of it may be lost, except what carries a caller's command:
// every exchange has a time-out, and the ledger checks the result.

// Between desks, buckets and quota managers.

/// Finds its way back to one claim of one attempt of one job.
struct take_ticket {
  std::uint64_t job = 0;
  std::uint32_t attempt = 0;
  std::uint32_t claim = 0;
};

struct take_request {
  take_ticket ticket;
  demand wanted;
};

/// A desk asks for units of one SKU.
struct take_units {
  sku_name sku;
  node_number desk{};
  std::vector<take_request> requests;
};

struct take_reply {
  take_ticket ticket;
  /// Empty for a refusal, which is only a hint.
  portions parts;
};

struct units_taken {
  sku_name sku;
  holdfast::epoch epoch = epoch::none;
  std::vector<take_reply> replies;
};

/// Tells a desk which buckets to ask. With none, it asks the quota manager.
struct bucket_list {
  sku_name sku;
  std::vector<any_address> buckets;
};

struct stock_news {
  std::vector<credit> credits;
  std::vector<doubt> doubts;
};

/// What a desk has been asked for since its last report.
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

/// Units went back on sale: in this bucket, or in another.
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

// The reconciler's census.

struct take_census {
  std::uint64_t pass = 0;
};

/// Asks a desk to read the SKUs in its next commit, and to add up the grants that it holds at that moment.
struct count_grants {
  struct item {
    sku_name sku;
    holdfast::epoch epoch = epoch::none;
  };
  node_number manager{};
  std::uint64_t serial = 0;
  std::vector<item> items;
};

struct grants_counted {
  struct item {
    sku_stock in_ledger;
    portions outstanding;
  };
  std::uint64_t serial = 0;
  std::vector<item> items;
};

struct census_page {
  std::uint64_t pass = 0;
  std::vector<sku_census> items;
  bool is_last = false;
};

// Within one node.

/// Commands that the reception has checked and admitted.
struct admitted {
  submission work;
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

using reception_actor =
    node_handle::extend<caf::reacts_to<answer_batch>, caf::reacts_to<drain>, caf::reacts_to<continuation>>;
using desk_actor =
    receiver_of<admitted, units_taken, bucket_list, count_grants, keys_indexed, drain, continuation>;
using bucket_actor = receiver_of<take_units, deal, restock, gather, dismiss>;
using quota_manager_actor = receiver_of<take_units, call_for_units, gathered, bucket_lost, stock_news,
                                        demand_report, take_census, grants_counted, continuation>;
using reconciler_actor = receiver_of<admitted, census_page, answer_batch, continuation>;
using indexer_actor = receiver_of<journal_grew, continuation>;

[[nodiscard]] inline address<bucket_actor> bucket_at(any_address where) {
  return {where};
}

[[nodiscard]] inline address<reception_actor> reception_on(node_number node) {
  return {{node, reception_role}};
}

[[nodiscard]] inline address<desk_actor> desk_on(node_number node) {
  return {{node, desk_role}};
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

}  // namespace holdfast

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::take_units)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::units_taken)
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
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::take_census)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::count_grants)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::grants_counted)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::census_page)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::admitted)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::journal_grew)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::keys_indexed)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::drain)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::continuation)
