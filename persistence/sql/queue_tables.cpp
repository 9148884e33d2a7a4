#include "holdfast/persistence/sql/queue_tables.hpp"

#include <algorithm>

namespace holdfast::sql {
namespace {

/// A long queue is read in parts, so that it is never in memory twice.
constexpr std::size_t places_per_read = 65'536;

constexpr std::string_view select_places =
    "SELECT ticket, quantity, reservation, warehouse, channel, expected_at, is_whole_cart FROM queue_places ";

queue_place read_place(cursor& row, const sku_name& sku) {
  queue_place place{sku};
  row.read(place.ticket, place.quantity, place.reservation, place.warehouse, place.channel, place.expected_at,
           place.is_whole_cart);
  return place;
}

}  // namespace

/// Leaps from one SKU to the next, where DISTINCT would read every waiter.
std::vector<sku_name> read_queued_skus(connection& db) {
  std::vector<sku_name> skus;
  cursor rows = db.query(
      "WITH RECURSIVE queued (sku) AS (SELECT min(sku) FROM queue_places UNION ALL "
      "  SELECT (SELECT min(sku) FROM queue_places WHERE sku > queued.sku) FROM queued WHERE sku IS NOT "
      "NULL) "
      "SELECT sku FROM queued WHERE sku IS NOT NULL");
  while (rows.next()) skus.push_back(rows.read<sku_name>());
  return skus;
}

std::vector<queue_place> read_places(connection& db, const sku_name& sku, queue_ticket after,
                                     std::size_t limit) {
  std::vector<queue_place> places;
  cursor rows = db.query(fmt::format("{}WHERE sku = ? AND ticket > ? ORDER BY ticket LIMIT ?", select_places),
                         sku, after, limit);
  while (rows.next()) places.push_back(read_place(rows, sku));
  return places;
}

sku_queues_ptr read_queues(connection& db, const sku_name& sku, std::size_t waiters_max) {
  // What has been served of a queue of pre-orders follows only from all of it.
  const bool has_preorders = db.value<queue_ticket>(
                                   "SELECT ticket FROM queue_places WHERE sku = ? AND warehouse IS NOT NULL "
                                   "ORDER BY warehouse, ticket LIMIT 1",
                                   sku)
                                 .has_value();
  const std::size_t limit = has_preorders ? places_per_read : waiters_max;
  auto queues = std::make_shared<sku_queues>();
  do {
    queues->restore_part(read_places(db, sku, queues->last_ticket, limit), limit);
  } while (has_preorders && queues->is_partial);
  return queues->size() > 0 ? queues : nullptr;
}

std::vector<queue_place> read_newest_preorders(connection& db, const sku_name& sku,
                                               const warehouse_name& warehouse, std::size_t limit,
                                               const journal_fold& tail) {
  static const std::map<queue_ticket, queue_place> none;
  const auto& recent = tail.places.contains(sku) ? tail.places.at(sku) : none;
  std::vector<queue_place> places;
  for (const auto& [ticket, place] : recent) {
    if (place.warehouse == warehouse) places.push_back(place);
  }
  cursor rows =
      db.query(fmt::format("{}WHERE sku = ? AND warehouse = ? ORDER BY ticket DESC LIMIT ?", select_places),
               sku, warehouse, limit + recent.size());
  while (rows.next()) {
    if (queue_place place = read_place(rows, sku); !recent.contains(place.ticket))
      places.push_back(std::move(place));
  }
  std::ranges::sort(places, std::greater{}, &queue_place::ticket);
  places.resize(std::min(places.size(), limit));
  return places;
}

void write_places(connection& db, const journal_fold& fold) {
  table gone;
  table kept;
  for (const auto& [sku, places] : fold.places) {
    for (const auto& [ticket, place] : places) {
      place.quantity == 0 ? gone.add_row(sku, ticket)
                          : kept.add_row(sku, ticket, place.quantity, place.reservation, place.warehouse,
                                         place.channel, place.expected_at, place.is_whole_cart);
    }
  }
  // Without the casts, SQLite goes by the SKU alone, and reads its whole queue for each few rows.
  db.run_for(
      "DELETE FROM queue_places WHERE (sku, ticket) IN "
      "(SELECT CAST(column1 AS TEXT), CAST(column2 AS BIGINT) FROM (?*) AS gone)",
      gone);
  db.run_for(
      "INSERT INTO queue_places ?* ON CONFLICT (sku, ticket) DO UPDATE SET quantity = excluded.quantity, "
      "  reservation = excluded.reservation, warehouse = excluded.warehouse, channel = excluded.channel, "
      "  expected_at = excluded.expected_at, is_whole_cart = excluded.is_whole_cart",
      kept);
}

}  // namespace holdfast::sql
