#pragma once

#include <catch2/catch.hpp>

#include "holdfast/cli/temporary_folder.hpp"
#include "holdfast/domain/reservations/lifecycle.hpp"
#include "holdfast/persistence/data_folder.hpp"
#include "holdfast/persistence/sql/schema.hpp"
#include "holdfast/persistence/sql/sql_ledger.hpp"
#include "holdfast/persistence/sql/sql_reader.hpp"
#include "holdfast/persistence/sql/sql_roster.hpp"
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

/// A real ledger without actors: the test plays the coordinator and the buckets.
struct direct_ledger {
  static constexpr std::size_t entries_per_run = 16;

  explicit direct_ledger(const std::filesystem::path& data, std::unique_ptr<postgres_server> engine = {})
      : server(std::move(engine)), folder(data) {
    reopen_reader();
    owner = books.claim(join("test"));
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
    batch_entry work{reader->find({&key, 1}).front()};
    work.action = decide(request, work.subject, clock.now(), {});
    if (auto* take = std::get_if<change::take>(&work.action)) {
      for (sku_request& part : take->requests)
        part.granted = {stock(part.sku).epoch, {{0, part.wanted.total()}}};
    }
    return work;
  }

  commit_result commit(std::vector<batch_entry> given) {
    entries = std::move(given);
    ledger_batch batch{owner.epoch, clock.now()};
    for (batch_entry& each : entries) batch.entries.push_back(&each);
    return books.commit(batch);
  }

  commit_result post(const command& request) {
    commit_result result = commit({entry_for(request)});
    REQUIRE(result.status == commit_status::durable);
    return result;
  }

  sku_stock stock(const sku_name& sku) { return reader->stock({&sku, 1}).at(0); }

  void index_all() {
    while (reader->advance().has_backlog) {
    }
  }

  void reopen_reader() { reader.emplace(*reading, folder.index(), entries_per_run); }

  std::unique_ptr<postgres_server> server;
  data_folder folder;
  std::unique_ptr<sql::connection> writing = connect();
  std::unique_ptr<sql::connection> reading = connect();
  manual_clock clock;
  ledger_clock roster_clock{std::make_shared<manual_clock>()};
  sql::sql_ledger books{*writing, clock, {}};
  sql::sql_roster nodes{*writing, roster_clock, 10min};
  std::optional<sql::sql_reader> reader;
  std::vector<member> members;
  tenure owner;
  /// The last that was committed, with its verdicts.
  std::vector<batch_entry> entries;
};

/// Changes a ledger behind the node's back.
inline void tamper(const std::filesystem::path& file, const std::string& sql) {
  sqlite::database{file, sqlite::database::access::write}.execute(sql);
}

}  // namespace holdfast::testing
