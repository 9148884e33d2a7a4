#pragma once

#include <catch2/catch.hpp>

#include "holdfast/cli/temporary_folder.hpp"
#include "holdfast/domain/journal/posting.hpp"
#include "holdfast/domain/reservations/lifecycle.hpp"
#include "holdfast/persistence/data_folder.hpp"
#include "holdfast/persistence/sql/schema.hpp"
#include "holdfast/persistence/sql/sql_ledger.hpp"
#include "holdfast/persistence/sql/sql_lookup.hpp"
#include "holdfast/persistence/sql/sql_reader.hpp"
#include "holdfast/persistence/sql/sql_roster.hpp"
#include "holdfast/persistence/sql/sql_upkeep.hpp"
#include "holdfast/persistence/sqlite/ledger_file.hpp"
#include "support/postgres_server.hpp"
#include "support/vocabulary.hpp"

namespace holdfast::testing {

/// Runs the test once with no server, for SQLite, and once with one.
inline std::unique_ptr<postgres_server> each_engine() {
  const std::string engine = GENERATE("SQLite", "PostgreSQL");
  UNSCOPED_INFO("on " << engine);
  return engine == "SQLite" ? nullptr : std::make_unique<postgres_server>();
}

/// A real ledger without actors: the test plays the coordinator, the buckets and the writer. It keeps no
/// stock in memory, so every commit works on what the ledger gives back.
struct direct_ledger {
  static constexpr position entries_per_run = 16;
  static constexpr epoch current_epoch{1};

  explicit direct_ledger(const std::filesystem::path& data, std::unique_ptr<postgres_server> engine = {})
      : server(std::move(engine)), folder(data) {
    reopen_reader();
    term = books.claim(join("test")).value();
  }

  [[nodiscard]] std::unique_ptr<sql::connection> connect() const {
    if (!server) folder.provide_ledger();
    std::unique_ptr<sql::connection> db;
    server ? void(db = server->connect())
           : void(db = sqlite::open_ledger(folder.ledger(), sqlite::database::access::write));
    sql::migrate(*db);
    return db;
  }

  /// Adds a node that all the others hear, so that it is given partitions.
  node_number join(const std::string& name) {
    members.push_back({.number = nodes.join(name, "", false), .name = name, .is_able = true});
    for (member& each : members) {
      each.hears.clear();
      for (const member& other : members) each.hears.push_back(other.number);
      static_cast<void>(nodes.beat(each));
    }
    return members.back().number;
  }

  [[nodiscard]] std::vector<std::string> audit() const {
    const sql::transaction snapshot{*reading, sql::transaction::kind::snapshot};
    return sql::audit(*reading).faults;
  }

  /// Decides a command, and grants a reservation its units from the first pool.
  batch_entry entry_for(const command& request) {
    const record_key key = key_of(request);
    stored_record found = sides->finder.find({&key, 1}).front();
    batch_entry work{.subject = std::move(found.subject), .stored_at = found.entry};
    const kit_map no_kits;
    kit_beliefs kits{no_kits};
    work.action = decide(request, work.subject, {clock.now(), {}, nullptr, kits});
    if (auto* take = std::get_if<change::take>(&work.action)) {
      for (sku_request& part : take->requests) part.granted = {current_epoch, {{0, part.wanted.total()}}};
    }
    return work;
  }

  commit_result commit(std::vector<batch_entry> given) {
    entries = std::move(given);
    std::map<sku_name, sku_stock> stocks;
    std::map<sku_name, sku_queues_ptr> queues;
    const warehouse_priorities priorities;
    working_set open{clock.now(), priorities, term.books, epoch{2}};
    std::vector<batch_entry*> batch;
    for (batch_entry& each : entries) {
      for_each_sku(each, [&](const sku_name& sku) {
        if (!open.skus.is_open(sku)) open.open(stocks[sku] = stock(sku), queues[sku]);
      });
      for (const allowance_key& key : allowances_of(each, term.books.sales)) {
        checkpoint();
        open.allowances[key] = {sides->finder.load_allowances({&key, 1}).front()};
      }
      if (auto* count = std::get_if<change::count>(&each.action))
        count->moved_since = sides->upkeep.moves_since(term.head, {&count->call, 1}).front();
      batch.push_back(&each);
    }
    holdfast::post(open, batch);
    term.dated_until = std::max(term.dated_until, open.now);
    for (const journal_row& row : open.journal)
      term.dated_until = std::max(term.dated_until, row.happened_at.value_or(open.now));
    const ledger_commit next{term.token,       term.head,    open.now,     open.now,
                             term.dated_until, open.journal, open.signals, open.effects};
    commit_result result = books.commit(next);
    if (result.status == commit_status::durable) term.head = next.head();
    return result;
  }

  commit_result post(const command& request) {
    commit_result result = commit({entry_for(request)});
    REQUIRE(result.status == commit_status::durable);
    return result;
  }

  /// Without warehouses if there is no such SKU.
  sku_stock stock(const sku_name& sku) {
    const std::vector<sku_stock> found = read([&](ledger_snapshot& now) {
      return now.stock({&sku, 1}).found;
    });
    sku_stock stock = found.empty() ? sku_stock{sku} : found.front();
    stock.epoch = current_epoch;
    return stock;
  }

  template <class Query>
  std::invoke_result_t<Query, ledger_snapshot&> read(Query query) {
    std::invoke_result_t<Query, ledger_snapshot&> result;
    static_cast<void>(sides->reader.read(term.head, [&](ledger_snapshot& now) {
      result = query(now);
      return answer{};
    }));
    return result;
  }

  movement_page movements(const list_movements& query) {
    return read([&](ledger_snapshot& now) { return now.movements(query); });
  }

  void checkpoint() {
    while (sides->upkeep.checkpoint(term.head) < term.head) {
    }
  }

  void index_all() {
    while (sides->finder.advance().has_backlog) {
    }
  }

  void reopen_reader() { sides.emplace(*reading, folder); }

  struct indexed_sides {
    indexed_sides(sql::connection& db, const data_folder& files)
        : shared(files.index(), entries_per_run),
          finder(db, shared),
          reader(db, shared),
          upkeep(db, shared, files.sums()) {}

    index::shared_index shared;
    sql::sql_lookup finder;
    sql::sql_reader reader;
    sql::sql_upkeep upkeep;
  };

  std::unique_ptr<postgres_server> server;
  data_folder folder;
  std::unique_ptr<sql::connection> writing = connect();
  std::unique_ptr<sql::connection> reading = connect();
  manual_clock clock;
  ledger_clock roster_clock{std::make_shared<manual_clock>()};
  sql::sql_ledger books{*writing, clock};
  sql::sql_roster nodes{*writing, roster_clock, 10min};
  std::optional<indexed_sides> sides;
  std::vector<member> members;
  writer_term term;
  /// The last that was committed, with its verdicts.
  std::vector<batch_entry> entries;
};

/// Changes a ledger behind the node's back.
inline void tamper(const std::filesystem::path& file, const std::string& sql) {
  sqlite::database{file, sqlite::database::access::write}.execute(sql);
}

}  // namespace holdfast::testing
