#pragma once

#include <deque>

#include "holdfast/actors/worker.hpp"
#include "holdfast/cluster/node_links.hpp"
#include "holdfast/persistence/sql/sql_ledger.hpp"
#include "holdfast/persistence/sql/sql_lookup.hpp"
#include "support/simulated_node.hpp"

namespace holdfast::testing {

// The real parts of a node, each with a way to go wrong as a `simulated_node` has planned.

inline bool strikes(int& remaining) {
  if (remaining <= 0) return false;
  --remaining;
  return true;
}

struct manual_worker final : worker {
  void post(std::function<void()> task) override { tasks.push_back(std::move(task)); }

  void run_one() {
    const std::function<void()> task = std::move(tasks.front());
    tasks.pop_front();
    task();
  }

  std::deque<std::function<void()>> tasks;
};

class lossy_links final : public node_links {
public:
  lossy_links(simulated_node& test, node_number number) : node_links(number, nullptr), test_(test) {}

  bool deliver(any_address to, caf::message content) override {
    const bool is_grant = content.match_elements<units_taken>() || content.match_elements<taken_bundle>();
    if (is_grant && strikes(test_.planned.lost_grants)) return true;
    if (content.match_elements<stock_news>() && strikes(test_.planned.lost_news)) return true;
    if (content.match_elements<gather>()) ++test_.gathers;
    if (content.match_elements<deal>()) last_dealt_bucket = to;
    return node_links::deliver(to, std::move(content));
  }

  any_address last_dealt_bucket;

private:
  simulated_node& test_;
};

class failing_ledger final : public sql::sql_ledger {
public:
  failing_ledger(simulated_node& test, sql::connection& db, const wall_clock& clock)
      : sql_ledger(db, clock), test_(test) {}

  commit_result commit(const ledger_commit& batch) override {
    test_.commits.push_back(batch.rows.size());
    if (strikes(test_.planned.refused_commits)) return {commit_status::refused, "planned"};
    if (strikes(test_.planned.commits_unknown_and_lost)) return {commit_status::unknown, "planned"};
    commit_result result = sql_ledger::commit(batch);
    if (strikes(test_.planned.commits_unknown_but_stored)) return {commit_status::unknown, "planned"};
    return result;
  }

private:
  simulated_node& test_;
};

class forgetful_lookup final : public sql::sql_lookup {
public:
  forgetful_lookup(simulated_node& test, sql::connection& db, index::shared_index& index)
      : sql_lookup(db, index), test_(test) {}

  std::vector<stored_record> find(std::span<const record_key> keys) override {
    test_.looked_up += std::ssize(keys);
    return sql_lookup::find(keys);
  }

  overdue_page overdue(const partition_set& partitions, deadline_cursor after, instant now,
                       std::size_t limit) override {
    overdue_page page = sql_lookup::overdue(partitions, after, now, limit);
    if (!page.holds.empty() && strikes(test_.planned.dropped_deadlines)) page.holds.pop_back();
    return page;
  }

private:
  simulated_node& test_;
};

}  // namespace holdfast::testing
