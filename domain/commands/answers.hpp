#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "holdfast/base/shared_value.hpp"
#include "holdfast/domain/journal/closing.hpp"
#include "holdfast/domain/journal/events.hpp"
#include "holdfast/domain/problem.hpp"
#include "holdfast/domain/reservations/reservation.hpp"
#include "holdfast/domain/stock/reconciliation.hpp"
#include "holdfast/domain/stock/report.hpp"

namespace holdfast {

/// A reservation as it stands.
struct receipt {
  reservation hold;
  /// Whether this very request made it, rather than an earlier try.
  bool created = false;
};

struct stock_page {
  std::vector<stock_report> items;
  /// The `after` of the next page, if there may be one.
  std::optional<sku_name> next;
};

struct movement {
  position entry = 0;
  instant at;
  sku_name sku;
  warehouse_name warehouse;
  account source = account::outside;
  account target = account::outside;
  units quantity = 0;
  /// A movement belongs to a reservation or to a stock call.
  std::optional<reservation_id> reservation;
  std::optional<change_id> change;
  std::optional<std::string> reason;
  cause why = cause::reserve;
  std::optional<key_name> key;
  std::optional<channel_name> channel;
  /// The time that the caller gave, or else `at`.
  instant happened_at;
  /// Only of a count: the time that the caller gave, or else `at`.
  std::optional<instant> as_of;
};

struct movement_page {
  std::vector<movement> items;
  /// The `after` of the next page, if there may be one.
  std::optional<bookmark> next;
};

/// A search does a bounded amount of work, so a page may be short, or empty, and still have a `next`.
struct reservation_page {
  std::vector<reservation> items;
  std::optional<bookmark> next;
};

struct reservation_events {
  std::vector<event> items;
  std::optional<bookmark> next;
};

template <class Definition>
struct definition_page {
  std::vector<Definition> items;
  std::optional<decltype(Definition::name)> next;
};

struct expected_delivery {
  warehouse_name warehouse;
  delivery expected;
  /// Only in a list of all SKUs.
  std::optional<sku_name> sku;
};

/// By SKU, and then by date, undated last.
struct delivery_list {
  std::vector<expected_delivery> items;
  /// Only such a list comes in pages.
  bool is_of_all_skus = false;
  std::optional<sku_name> next;
};

/// A stock call in a SKU's history.
struct past_call {
  event change;
  /// The setting that a policy's `safety` replaced, unless that lies too far back to be found.
  std::optional<units> safety_before;
};

/// A SKU's figures, and as of the same moment its movements, newest first.
struct stock_history {
  stock_report stock;
  movement_page movements;
  /// These two only on request. The calls are those in the same stretch of the journal, newest first.
  std::vector<past_call> calls;
  /// Apart, since every answer takes the room of the largest.
  shared_value<std::optional<sku_stock>> policies;
};

struct shortfall_report {
  sku_name sku;
  warehouse_name warehouse;
  units missing = 0;
  /// Carts, then unpaid orders, then paid ones, newest first, until they cover what is missing from the
  /// shelf. Then the newest pre-orders, until they cover what the deliveries lack.
  std::vector<reservation_id> at_risk;
  /// False if some of them lie too far back in the SKU's history to be found.
  bool is_complete = true;
};

struct shortfall_page {
  std::vector<shortfall_report> items;
  std::optional<sku_name> next;
};

struct count_results {
  instant now;
  /// In the order of the counts.
  std::vector<std::variant<problem, count_effect>> items;
};

struct member_status {
  std::string name;
  /// Whether it has lately been heard from in the ledger.
  bool alive = false;
  std::int64_t partitions = 0;
  std::int64_t buckets = 0;
};

/// A node that was told to stop, and has not come back.
struct stopped_node {
  std::string name;
  instant at;
};

struct node_status {
  std::string name;
  /// Whether the node can sell.
  bool ready = false;
  std::int64_t buckets = 0;
  /// The whole cluster, this node included.
  std::vector<member_status> nodes;
  /// By the ledger's clock.
  instant now;
  std::vector<stopped_node> stopped;
};

/// A webhook, or the part of Redis that follows the journal.
struct subscriber_status {
  std::string name;
  std::string kind;
  /// The node that serves it, unless it is changing hands.
  std::optional<std::string> node;
  /// The entries of the journal that it has yet to pass, and the age of the first.
  position behind = 0;
  millis lag{};
  std::optional<std::string> failure;
};

struct subscriber_list {
  std::vector<subscriber_status> items;
};

/// What became of buyers. One whose cart is checked out counts as a cart, and then as an order.
struct buyer_outcomes {
  std::int64_t carts = 0;
  std::int64_t orders = 0;
  std::int64_t waitlisted = 0;
  std::int64_t refused = 0;
  /// Turned away by a rate limit or a full queue. They are not among the refused.
  std::int64_t limited = 0;
  /// The units of the orders. Those on no channel are under the empty name.
  std::map<channel_name, units> channels;

  buyer_outcomes& operator+=(const buyer_outcomes& other) {
    carts += other.carts;
    orders += other.orders;
    waitlisted += other.waitlisted;
    refused += other.refused;
    limited += other.limited;
    for (const auto& [channel, quantity] : other.channels) channels[channel] += quantity;
    return *this;
  }
};

/// `sold` and `refused` count a node's answers to new reservations, since somebody began to watch the SKU.
struct node_activity {
  std::string name;
  std::int64_t buckets = 0;
  std::int64_t sold = 0;
  std::int64_t refused = 0;
  buyer_outcomes outcomes;
};

struct sku_activity {
  sku_name sku;
  instant at;
  std::vector<node_activity> nodes;
};

/// This node's metrics, in Prometheus's text format.
struct metrics_text {
  std::string text;
};

struct archive_state {
  closing closed;
  /// The journal up to here has left the ledger, but for the reservations that were still open.
  position archived = 0;
  /// Whether all has left that the closing allows.
  bool is_complete = true;
};

/// Some whole commits of the closed journal.
struct journal_slice {
  position last = 0;
  /// As `persistence/journal/entry_codec.hpp` describes. Empty at the end of what is closed.
  std::string entries;
};

struct stock_balance {
  sku_name sku;
  warehouse_name warehouse;
  levels level;
};

struct balance_page {
  /// They are as of this position.
  position archived = 0;
  /// Whole SKUs.
  std::vector<stock_balance> items;
  std::optional<sku_name> next;
};

/// An answer travels between nodes under its place in this list, so only append.
using answer = std::variant<problem, receipt, stock_report, stock_page, movement_page, reservation_page,
                            stock_history, shortfall_page, sku_stock, count_results, sale, reconciliation,
                            node_status, event_page, subscriber_list, sku_activity, metrics_text,
                            warehouse_definition, definition_page<warehouse_definition>, kit,
                            definition_page<kit>, delivery_list, reservation_events, definition_page<sale>,
                            availability_list, availability_page, archive_state, journal_slice, balance_page>;

}  // namespace holdfast
