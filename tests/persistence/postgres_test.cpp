#include <future>

#include <catch2/catch.hpp>

#include "holdfast/persistence/sql/event_reader.hpp"
#include "support/direct_ledger.hpp"

namespace holdfast::testing {
namespace {

using Catch::Contains;

void cancel_wait_for_standby(const postgres_server& primary) {
  wait_until(
      [&] {
        return primary
                   .administer(
                       "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND "
                       "usename = 'shop'")
                   .output == "t\n";
      },
      "the commit waits");
}

TEST_CASE_METHOD(postgres_server, "nodes that start together make the schema once") {
  std::vector<std::future<std::string>> identities(8);
  for (auto& each : identities) {
    each = std::async(std::launch::async, [db = connect()] {
      sql::migrate(*db);
      return sql::identity_of(*db);
    });
  }
  for (auto& each : identities) CHECK(each.get() == sql::identity_of(*connect()));
  CHECK(connect()->value<int>("SELECT count(*) FROM ledger") == 1);

  connect()->set_schema_version(99);
  CHECK_THROWS_WITH(sql::migrate(*connect()), Contains("newer version"));
}

TEST_CASE("after a reconnect nothing commits until the ledger is claimed again") {
  const cli::temporary_folder folder;
  direct_ledger ledger{folder.path(), std::make_unique<postgres_server>()};
  ledger.post(receive("A", 1));
  const ledger_commit proof{ledger.term.token, ledger.term.head};
  ledger_commit mark = proof;
  mark.must_store_mark = true;

  ledger.server->crash();
  CHECK(ledger.books.commit(mark).status == commit_status::refused);
  CHECK_THROWS_AS(ledger.stock("A"), storage_error);
  ledger.server->start();
  CHECK(ledger.books.commit(mark).status == commit_status::deposed);
  CHECK(ledger.books.commit(proof).status == commit_status::deposed);

  ledger.term = ledger.books.claim(ledger.members.front().number).value();
  ledger.post(buy("o1", "A"));
  CHECK(ledger.stock("A").warehouses.at(0).level.ordered == 1);
}

TEST_CASE_METHOD(postgres_server, "a commit whose wait for the standby is cancelled is in doubt") {
  const auto db = connect();
  sql::migrate(*db);
  postgres_server standby{standby_of{*this}};
  standby.crash();
  std::future<void> commit = std::async(std::launch::async, [&] {
    sql::transaction writing{*db, sql::transaction::kind::write};
    static_cast<void>(sql::next_number(*db, "last_pass"));
    writing.commit();
  });
  cancel_wait_for_standby(*this);
  CHECK_THROWS_AS(commit.get(), sql::in_doubt);
}

TEST_CASE("a commit that the standby has not confirmed is in doubt, and its events are held back") {
  const cli::temporary_folder folder;
  direct_ledger ledger{folder.path(), std::make_unique<postgres_server>()};
  ledger.post(receive("A", 1));
  const batch_entry work = ledger.entry_for(buy("o1", "A"));
  postgres_server standby{postgres_server::standby_of{*ledger.server}};
  standby.crash();

  std::future<commit_result> commit = std::async(std::launch::async, [&] { return ledger.commit({work}); });
  cancel_wait_for_standby(*ledger.server);
  CHECK(commit.get().status == commit_status::unknown);
  REQUIRE(ledger.reading->value<int>("SELECT count(*) FROM movements") == 2);
  CHECK(sql::read_confirmed_events(*ledger.reading, 0, 10).items.size() == 1);
  CHECK_THROWS_WITH(
      ledger.sides->reader.read(std::nullopt, [](ledger_snapshot& now) { return now.events({}); }),
      Contains("not known to be confirmed"));
}

TEST_CASE_METHOD(postgres_server, "a silent writer of another role loses the lock too") {
  REQUIRE(administer("CREATE ROLE other LOGIN").status == 0);
  postgres::session silent{{"postgresql://other@" + host() + "/shop", "test", 100ms}};
  sql::transaction forgotten{silent, sql::transaction::kind::write};
  sql::migrate(*connect());
  CHECK_THROWS_AS(forgotten.commit(), storage_error);
}

TEST_CASE("a URL's password is in no error") {
  const std::string url =
      GENERATE("postgresql://shop:hunter2%zz@127.0.0.1:1/shop", "postgresql://shop:hunter2@127.0.0.1:1/shop",
               "postgresql://shop:hunter2@[127.0.0.1/shop", "postgresql://shop:x@hunter2@127.0.0.1:1/shop",
               "postgresql://127.0.0.1:hunter2/x@127.0.0.1:1/shop",
               "postgresql://shop:x@127.0.0.1:hunter2@127.0.0.1:1/shop");
  CHECK_THROWS_WITH(postgres::session{{url}}, !Contains("hunter2"));
}

}  // namespace
}  // namespace holdfast::testing
