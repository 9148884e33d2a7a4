#include "holdfast/persistence/sql/subscriber_table.hpp"

#include <algorithm>

#include "holdfast/persistence/sql/journal_table.hpp"

namespace holdfast::sql {
namespace {

bool owns_partitions(connection& db, node_number node) {
  return db.value<std::int64_t>("SELECT partition FROM partitions WHERE owner = ? LIMIT 1", node).has_value();
}

}  // namespace

void enrol_subscriber(connection& db, std::string_view name, std::string_view kind, position history) {
  db.run(
      "INSERT INTO subscribers (name, kind, holder, position) VALUES (?, ?, 0, ?) ON CONFLICT (name) DO "
      "NOTHING",
      name, kind, std::max<position>(head_of_journal(db) - history, 0));
}

custody custody_of(connection& db, std::string_view name, node_number here) {
  const auto holder = db.value<node_number>("SELECT holder FROM subscribers WHERE name = ?", name);
  if (!holder) throw storage_error{"its row in the table 'subscribers' is gone; restart the node"};
  if (holder == here) return custody::ours;
  return !owns_partitions(db, *holder) && owns_partitions(db, here) ? custody::vacant : custody::out_of_reach;
}

void claim_subscriber(connection& db, std::string_view name, node_number here) {
  if (custody_of(db, name, here) == custody::vacant)
    db.run("UPDATE subscribers SET holder = ? WHERE name = ?", here, name);
}

position place_of_subscriber(connection& db, std::string_view name) {
  return db.value<position>("SELECT position FROM subscribers WHERE name = ?", name).value_or(0);
}

void store_place(connection& db, std::string_view name, node_number here, position reached,
                 const std::optional<std::string>& failure) {
  db.run("UPDATE subscribers SET position = ?, failure = ? WHERE name = ? AND holder = ?", reached, failure,
         name, here);
}

millis lag_at(connection& db, position reached, instant now) {
  const auto written = db.value<instant>("SELECT at FROM journal WHERE position = ?", reached + 1);
  return std::max(now - written.value_or(now), millis{});
}

subscriber_list read_subscribers(connection& db, instant now) {
  subscriber_list found;
  const position head = head_of_journal(db);
  cursor rows = db.query(
      "SELECT subscribers.name, kind, nodes.name, failure, holder, position "
      "FROM subscribers JOIN nodes ON node = holder ORDER BY subscribers.name");
  while (rows.next()) {
    subscriber_status& each = found.items.emplace_back();
    rows.read(each.name, each.kind, each.node, each.failure);
    if (!owns_partitions(db, rows.read<node_number>())) each.node.reset();
    const auto reached = rows.read<position>();
    each.behind = head - reached;
    each.lag = lag_at(db, reached, now);
  }
  return found;
}

}  // namespace holdfast::sql
