#include "holdfast/persistence/sql/sql_roster.hpp"

#include <sstream>

#include "holdfast/persistence/sql/schema.hpp"

namespace holdfast::sql {
namespace {

/// How long a dead or stopped node is still listed.
constexpr std::chrono::hours remembered_for{1};

std::string to_text(const std::vector<node_number>& nodes) {
  std::string text;
  for (const node_number node : nodes)
    text += fmt::format("{}{}", text.empty() ? "" : " ", fmt::underlying(node));
  return text;
}

std::vector<node_number> parse_nodes(const std::string& text) {
  std::vector<node_number> nodes;
  std::istringstream words{text};
  for (std::uint32_t number = 0; words >> number;) nodes.push_back(node_number{number});
  return nodes;
}

}  // namespace

cluster_view read_cluster(connection& db, instant now) {
  cluster_view view{.now = now, .plan = db.value<std::int64_t>("SELECT last_plan FROM ledger").value()};
  for (cursor rows =
           db.query("SELECT * FROM members WHERE beat_at > ? ORDER BY node", now - millis{remembered_for});
       rows.next();) {
    member& each = view.members.emplace_back();
    rows.read(each.number, each.name, each.address, each.beat_at, each.is_able, each.buckets);
    each.hears = parse_nodes(rows.read<std::string>());
    rows.read(each.has_served);
  }
  for (cursor rows = db.query("SELECT partition, owner FROM owners"); rows.next();) {
    rows.read(view.owners.at(rows.read<std::size_t>()));
  }
  for (cursor rows = db.query("SELECT name, at FROM departures WHERE at > ? AND name NOT IN (SELECT name "
                              "FROM members) ORDER BY name",
                              now - millis{remembered_for});
       rows.next();) {
    departure& each = view.departures.emplace_back();
    rows.read(each.name, each.at);
  }
  return view;
}

void sql_roster::set_clock() {
  clock_.set_by([this] { return db_.server_time(); });
}

node_number sql_roster::join(const std::string& name, const std::string& address, bool is_alone) {
  set_clock();
  transaction writing{db_, transaction::kind::write};
  // Live nodes may be ahead of the counter, if the ledger was restored under them.
  db_.run("UPDATE ledger SET last_node = ?1 WHERE last_node < ?1",
          db_.value<std::int64_t>("SELECT max(node) FROM members"));
  db_.run("DELETE FROM members WHERE ?1 = 1 OR name = ?2 OR (address = ?3 AND ?3 <> '') OR beat_at <= ?4",
          is_alone, name, address, clock_.now() - millis{remembered_for});
  db_.run("DELETE FROM departures WHERE ?1 = 1 OR name = ?2 OR at <= ?3", is_alone, name,
          clock_.now() - millis{remembered_for});
  const auto number = static_cast<node_number>(next_number(db_, "last_node"));
  writing.commit();
  return number;
}

cluster_view sql_roster::beat(const member& self) {
  set_clock();
  // Outside the queue of write transactions, so that a long one does not make the others look dead.
  db_.run(
      "INSERT INTO members VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, 0) "
      "ON CONFLICT (node) DO UPDATE SET beat_at = ?4, is_able = ?5, buckets = ?6, hears = ?7",
      self.number, self.name, self.address, clock_.now(), self.is_able, self.buckets, to_text(self.hears));
  {
    const transaction snapshot{db_, transaction::kind::snapshot};
    cluster_view view = read_cluster(db_, clock_.now());
    if (plan_partitions(view, lease_) == view.owners) return view;
  }
  transaction writing{db_, transaction::kind::write};
  cluster_view view = plan_again();
  writing.commit();
  return view;
}

void sql_roster::leave(node_number self) {
  transaction writing{db_, transaction::kind::write};
  if (const auto name = db_.value<std::string>("SELECT name FROM members WHERE node = ?", self)) {
    db_.run("INSERT INTO departures VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET at = ?2", *name,
            clock_.now());
  }
  db_.run("DELETE FROM members WHERE node = ?", self);
  plan_again();
  writing.commit();
}

cluster_view sql_roster::plan_again() {
  cluster_view view = read_cluster(db_, clock_.now());
  const partition_owners planned = plan_partitions(view, lease_);
  table moved;
  for (std::size_t partition = 0; partition < planned.size(); ++partition) {
    if (planned.at(partition) != view.owners.at(partition)) moved.add_row(partition, planned.at(partition));
  }
  if (moved.height() == 0) return view;
  db_.run_for(
      "INSERT INTO owners (partition, owner) ?* ON CONFLICT (partition) DO UPDATE SET owner = "
      "excluded.owner",
      moved);
  db_.run("UPDATE members SET has_served = 1 WHERE has_served = 0 AND node IN (SELECT owner FROM owners)");
  view.owners = planned;
  view.plan = next_number(db_, "last_plan");
  return view;
}

}  // namespace holdfast::sql
