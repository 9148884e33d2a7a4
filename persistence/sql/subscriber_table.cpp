#include "holdfast/persistence/sql/subscriber_table.hpp"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "holdfast/persistence/sql/journal.hpp"

namespace holdfast::sql {
namespace {

bool owns_partitions(connection& db, node_number node) {
  return db.value<std::int64_t>("SELECT partition FROM owners WHERE owner = ? LIMIT 1", node).has_value();
}

}  // namespace

void enrol_subscriber(connection& db, std::string_view name, std::string_view kind, position history) {
  const journal source = journal::confirmed_in(db);
  db.run(
      "INSERT INTO subscribers (name, kind, holder, position) VALUES (?, ?, 0, ?) ON CONFLICT (name) DO "
      "NOTHING",
      name, kind, std::max(source.end() - history, source.marks().closed.until));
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
  const position reached =
      db.value<position>("SELECT position FROM subscribers WHERE name = ?", name).value_or(0);
  if (const position archived = db.value<position>("SELECT position FROM archive").value_or(0);
      reached < archived) {
    spdlog::warn("{:?} will never get the entries {} to {}, which were archived while no node had it", name,
                 reached + 1, archived);
  }
  return reached;
}

void store_place(connection& db, std::string_view name, node_number here, position reached,
                 const std::optional<std::string>& failure) {
  db.run("UPDATE subscribers SET position = ?, failure = ? WHERE name = ? AND holder = ?", reached, failure,
         name, here);
}

millis lag_at(journal& source, position reached, instant now) {
  reached = std::max(reached, source.marks().archived);
  if (reached >= source.end()) return {};
  return std::max(now - source.page_at(reached + 1)->at(reached + 1).time, millis{});
}

subscriber_list read_subscribers(journal& source, instant now) {
  subscriber_list found;
  connection& db = source.db();
  cursor rows = db.query(
      "SELECT subscribers.name, kind, members.name, failure, holder, position "
      "FROM subscribers JOIN members ON node = holder ORDER BY subscribers.name");
  while (rows.next()) {
    subscriber_status& each = found.items.emplace_back();
    rows.read(each.name, each.kind, each.node, each.failure);
    if (!owns_partitions(db, rows.read<node_number>())) each.node.reset();
    const auto reached = rows.read<position>();
    each.behind = std::max<position>(source.end() - reached, 0);
    each.lag = lag_at(source, reached, now);
  }
  return found;
}

}  // namespace holdfast::sql
