#pragma once

#include <catch2/catch.hpp>

#include "holdfast/cli/temporary_folder.hpp"
#include "holdfast/domain/lifecycle.hpp"
#include "holdfast/persistence/sqlite/data_folder.hpp"
#include "holdfast/persistence/sqlite/sqlite_ledger.hpp"
#include "holdfast/persistence/sqlite/sqlite_reader.hpp"
#include "support/vocabulary.hpp"

namespace holdfast::testing {

/// A real ledger without actors: the test plays the desk and the buckets.
struct direct_ledger {
  static constexpr std::size_t entries_per_run = 16;

  explicit direct_ledger(const std::filesystem::path& data) : folder(data) {}

  /// Decides a command, and grants a reservation its units from the first pool.
  slip slip_for(const command& request) {
    const record_key key = key_of(request);
    slip work{reader->find({&key, 1}).front()};
    work.action = decide(request, work.subject, clock.now(), {});
    if (auto* take = std::get_if<posting::take>(&work.action)) {
      for (claim& part : take->claims) part.granted = {stock(part.sku).epoch, {{0, part.wanted.total()}}};
    }
    return work;
  }

  commit_result commit(std::vector<slip> slips) {
    batch = {owner.epoch, clock.now(), std::move(slips)};
    return books.commit(batch);
  }

  commit_result post(const command& request) {
    commit_result result = commit({slip_for(request)});
    REQUIRE(result.status == commit_status::durable);
    return result;
  }

  sku_stock stock(const sku_name& sku) { return reader->stock({&sku, 1}).at(0); }

  void index_all() {
    while (reader->advance().has_backlog) {
    }
  }

  void reopen_reader() { reader.emplace(folder.ledger(), folder.index(), entries_per_run); }

  manual_clock clock;
  sqlite::data_folder folder;
  sqlite::sqlite_ledger books{folder.ledger(), clock, {}};
  std::optional<sqlite::sqlite_reader> reader{std::in_place, folder.ledger(), folder.index(),
                                              entries_per_run};
  tenure owner = books.claim("test", std::vector<std::uint32_t>{0, 1});
  /// The last that was committed, with its verdicts.
  ledger_batch batch;
};

/// Changes a ledger behind the node's back.
inline void tamper(const std::filesystem::path& file, const std::string& sql) {
  sqlite::database{file, sqlite::database::access::write}.execute(sql);
}

}  // namespace holdfast::testing
