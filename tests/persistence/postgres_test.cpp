#include <future>

#include <catch2/catch.hpp>

#include "support/direct_ledger.hpp"

namespace holdfast::testing {
namespace {

using Catch::Contains;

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

TEST_CASE("after a reconnect nothing commits until the partitions are claimed again") {
  const cli::temporary_folder folder;
  direct_ledger ledger{folder.path(), std::make_unique<postgres_server>()};
  ledger.post(receive("A", 1));
  const batch_entry work = ledger.entry_for(buy("o1", "A"));

  ledger.server->crash();
  CHECK(ledger.commit({work}).status == commit_status::refused);
  CHECK_THROWS_AS(ledger.stock("A"), storage_error);
  ledger.server->start();
  CHECK(ledger.commit({work}).status == commit_status::deposed);
  ledger.owner = ledger.books.claim(ledger.members.front().number);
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
  wait_until(
      [&] {
        return administer(
                   "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND "
                   "usename = 'shop'")
                   .output == "t\n";
      },
      "the commit waits");
  CHECK_THROWS_AS(commit.get(), sql::in_doubt);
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
