#include <future>
#include <regex>

#include <boost/json/parse.hpp>

#include "holdfast/persistence/sql/migrations.hpp"
#include "holdfast/persistence/sql/stock_tables.hpp"
#include "support/direct_ledger.hpp"
#include "support/served_node.hpp"

namespace holdfast::testing {
namespace {

const std::filesystem::path released_files{HOLDFAST_TEST_DATA};

/// A ledger as Holdfast 0.1.0 left it, in SQLite or PostgreSQL.
struct released_ledger {
  released_ledger() {
    std::string rows = read_file(released_files / "ledger-0.1.sql");
    if (server) rows = std::regex_replace(rows, std::regex{"X'([0-9A-F]*)'"}, "decode('$1', 'hex')");
    const std::unique_ptr<sql::connection> db = connect();
    sql::transaction writing{*db, sql::transaction::kind::write};
    sql::create_schema_1(*db);
    db->execute(rows);
    db->execute("CREATE VIEW the_shops_own AS SELECT sum(on_hand) AS on_hand FROM stock_levels");
    db->set_schema_version(1);
    writing.commit();
  }

  [[nodiscard]] std::unique_ptr<sql::connection> connect() const {
    if (server) return server->connect();
    return std::make_unique<sqlite::database>(data_folder::ledger_in(folder.path()),
                                              sqlite::database::access::create);
  }

  [[nodiscard]] std::vector<std::string> audit() const {
    const std::unique_ptr<sql::connection> db = connect();
    const sql::transaction snapshot{*db, sql::transaction::kind::snapshot};
    return sql::audit(*db).faults;
  }

  /// Every row of the two public views.
  [[nodiscard]] std::multiset<std::string> public_rows() const {
    const std::unique_ptr<sql::connection> db = connect();
    std::multiset<std::string> rows;
    for (const char* query : {"SELECT sku || warehouse || coalesce(reservation, change) || source || target "
                              "|| quantity || position || at "
                              "|| cause FROM movements",
                              "SELECT sku || warehouse || on_hand || cart || ordered || paid || "
                              "safety_setting || coalesce(counted_at, 0) "
                              "FROM stock_levels"}) {
      for (sql::cursor found = db->query(query); found.next();) rows.insert(found.read<std::string>());
    }
    return rows;
  }

  /// Starts the program on it.
  void serve() {
    if (server) return void(node.emplace(std::vector{"HOLDFAST_LEDGER=" + server->url()}));
    node.emplace().stop();
    for (const auto& file : std::filesystem::directory_iterator{node->data()}) std::filesystem::remove(file);
    std::filesystem::copy(data_folder::ledger_in(folder.path()), node->data());
    node->start();
  }

  cli::temporary_folder folder;
  std::unique_ptr<postgres_server> server = each_engine();
  std::optional<served_node> node;
};

/// New fields may appear, but no value may change, and no list.
void check_kept(const boost::json::value& released, const boost::json::value& now) {
  if (const auto* fields = released.if_object()) {
    for (const auto& [field, value] : *fields) check_kept(value, now.at(field));
  } else if (const auto* items = released.if_array()) {
    REQUIRE(now.as_array().size() == items->size());
    for (std::size_t at = 0; at < items->size(); ++at) check_kept(items->at(at), now.at(at));
  } else {
    CHECK(now == released);
  }
}

TEST_CASE_METHOD(released_ledger, "the upgrade keeps the public views, and the audit reads both schemas") {
  CHECK(audit().empty());
  const std::multiset<std::string> before = public_rows();
  REQUIRE(before.size() > 60);
  sql::migrate(*connect());
  CHECK(connect()->schema_version() == 2);
  CHECK(public_rows() == before);
  CHECK(audit().empty());
  CHECK(connect()->value<int>("SELECT CAST(on_hand AS INTEGER) FROM the_shops_own") == 70);
}

TEST_CASE_METHOD(released_ledger, "a SKU that had lost a row is still damaged after the upgrade") {
  const std::unique_ptr<sql::connection> db = connect();
  const sku_name sku = db->value<sku_name>("SELECT sku FROM stocks WHERE stock = 1").value();
  db->execute(GENERATE("DELETE FROM stocks WHERE stock = 1", "DELETE FROM held WHERE stock = 1",
                       "DELETE FROM skus WHERE sku = (SELECT sku FROM stocks WHERE stock = 1)"));
  sql::migrate(*db);
  CHECK(sql::read_skus(*db, {&sku, 1}, journal_fold{0}).damaged == std::vector{sku});
  CHECK_THAT(audit().at(0), Catch::Contains(std::string{sku.text()}));
}

TEST_CASE_METHOD(released_ledger, "a ledger of 0.1 answers as it did, and the shop goes on from it") {
  serve();
  const boost::json::value answers = boost::json::parse(read_file(released_files / "answers-0.1.json"));
  for (const auto& [target, released] : answers.as_object()) {
    INFO(target);
    check_kept(released, node->get(target).body);
  }

  wait_until([&] { return node->say("HF.SELLABLE LAST") == "1"; }, "the overdue hold has ended");
  CHECK(node->say("HF.RESERVE never-made LINES MUG 1") == "cancelled");
  CHECK(node->say("HF.RESERVE more CUSTOMER u1 LINES 茶 1") == "limit_reached");
  CHECK(outcome(node->post("/v1/stock/adjustments", R"({"id":"PO-1","sku":"MUG","delta":1})")) ==
        "422 id_reused");

  // The steps of one reservation now lie in both parts of the journal.
  const auto ship_one = [&](const char* id) {
    return outcome(node->post("/v1/reservations/split/ship",
                              fmt::format(R"({{"id":"{}","lines":[{{"sku":"MUG","quantity":1}}]}})", id)));
  };
  CHECK(ship_one("second") == "200 paid");
  node->kill();
  node->start();
  CHECK(ship_one("parcel") == "422 id_reused");
  CHECK(ship_one("second") == "200 paid");

  // 20 came in under 0.1, and 2 have left since.
  CHECK(node->say("HF.SHIP split") == "shipped");
  const auto counted =
      node->post("/v1/stock/counts",
                 R"({"id":"C","sku":"茶","warehouse":"east","on_hand":5,"as_of":"2026-01-01T00:00:00Z"})");
  CHECK(text_at(counted, "/on_hand") == "23");
  CHECK(text_at(node->post("/v1/reconciliation"), "/differences") == "[]");
}

TEST_CASE_METHOD(released_ledger, "a ledger is not upgraded under a running node of 0.1") {
  const std::unique_ptr<sql::connection> released_node = connect();
  const auto beat = [&] {
    released_node->run("UPDATE nodes SET beat_at = ?",
                       std::chrono::floor<millis>(std::chrono::system_clock::now()) + 1h);
  };
  beat();
  std::future<void> upgrade = std::async(std::launch::async, [db = connect()] { sql::migrate(*db); });
  while (upgrade.wait_for(20ms) != std::future_status::ready) beat();
  CHECK_THROWS_WITH(upgrade.get(), Catch::Contains("still runs Holdfast 0.1"));

  // One that was only frozen can do nothing when it wakes.
  sql::migrate(*connect());
  for (const char* table : {"nodes", "journal", "partitions", "tenures"})
    CHECK_THROWS_AS(released_node->run(fmt::format("SELECT 1 FROM {}", table)), storage_error);
}

}  // namespace
}  // namespace holdfast::testing
