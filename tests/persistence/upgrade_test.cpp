#include <future>
#include <regex>

#include <boost/json/parse.hpp>

#include "holdfast/persistence/journal/record_codec.hpp"
#include "holdfast/persistence/sql/migrations.hpp"
#include "holdfast/persistence/sql/stock_tables.hpp"
#include "support/direct_ledger.hpp"
#include "support/program.hpp"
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

  /// Adds a change of one MUG to the journal, as 0.1 would have written it. The levels stay.
  void add_change(const reservation& hold, const char* why, const char* source, const char* target,
                  std::int64_t at_ms) const {
    field_buffer encoded;
    encode(record{hold}, encoded);
    connect()->run(
        "INSERT INTO journal (position, at, reservation, sku, warehouse, source, target, quantity, cause, "
        "record) "
        "VALUES ((SELECT max(position) + 1 FROM journal), ?, ?, 'MUG', 'main', ?, ?, 1, ?, ?)",
        at_ms, hold.id, std::string_view{source}, std::string_view{target}, std::string_view{why},
        sql::blob{encoded.bytes()});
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

TEST_CASE_METHOD(released_ledger,
                 "the movements of 0.1 get their channel, and the time that a shipment gave") {
  // Three parcels: the second gave the first's time again, and the third gave none.
  const reservation hold{.id = "parcels",
                         .state = hold_state::paid,
                         .shipped_at = instant{1s},
                         .lines = {{"MUG", "main", 9, 6, 3}}};
  for (const std::int64_t at_ms : {2'000, 3'000, 4'000}) add_change(hold, "ship", "paid", "outside", at_ms);
  const std::unique_ptr<sql::connection> db = connect();
  db->execute("INSERT INTO physical_moves VALUES ('MUG', 'main', 1000, -2), ('MUG', 'main', 4000, -1)");
  db->execute("UPDATE journal SET record = substr(record, 1, 3) WHERE reservation = 'o0'");
  sql::migrate(*db);

  std::vector<std::string> rows;
  for (sql::cursor found =
           db->query("SELECT reservation || ' ' || coalesce(channel, '-') || ' ' || (happened_at - at) "
                     "FROM movements WHERE channel IS NOT NULL OR happened_at <> at ORDER BY position");
       found.next();)
    rows.push_back(found.read<std::string>());
  CHECK(rows == std::vector<std::string>{"split web 0", "split web 0", "split web -30501223240",
                                         "split web 0", "parcels - -1000", "parcels - -2000"});
  CHECK(db->value<int>("SELECT CAST(count(*) AS INTEGER) FROM released_details") == std::ssize(rows));
}

TEST_CASE_METHOD(released_ledger, "a parcel of 0.1 can be voided, and its expired cart filled again") {
  for (const char* state : {"cart", "ordered"}) {
    reservation hold{.id = state,
                     .state = parse_state(state).value(),
                     .expires_at = instant{1s},
                     .fingerprint = 1,
                     .lines = {{"MUG", "main", 1, 1}}};
    add_change(hold, "reserve", "free", state, 0);
    hold.state = hold_state::expired;
    hold.lines = {{.sku = "MUG", .warehouse = "main", .quantity = 1, .lapsed = 1}};
    add_change(hold, "expire", state, "free", 1'000);
  }
  serve();
  const std::string cart = R"({"revision":1,"lines":[{"sku":"MUG","quantity":2}]})";
  CHECK(outcome(node->call("PUT", "/v1/reservations/cart", cart)) == "200 cart");
  CHECK(outcome(node->call("PUT", "/v1/reservations/ordered", cart)) == "409 wrong_state");

  // The count has found the parcel, which 0.1 was told had left on 10 January.
  REQUIRE(node->post("/v1/stock/counts", R"({"id":"C","sku":"MUG","on_hand":30})").status == 200);
  CHECK(outcome(node->post("/v1/reservations/split/unship", R"({"id":"void"})")) == "200 paid");
  const auto movements = node->get("/v1/movements?reservation=split");
  CHECK(text_at(movements, "/items/1/channel") == "web");
  CHECK(text_at(movements, "/items/2/happened_at") == "2026-01-10T12:00:00.000Z");
  CHECK(text_at(movements, "/items/4/cause") == "counted_unship");
  CHECK(text_at(movements, "/items/4/happened_at") == "2026-01-10T12:00:00.000Z");
  CHECK(text_at(node->post("/v1/reconciliation"), "/differences") == "[]");
}

TEST_CASE_METHOD(released_ledger, "a count of 0.1 gets the time that it was given") {
  field_buffer encoded;
  encode(record{count_stock{"C-1", "SHORT", 1, "main", instant{5s}}}, encoded);
  const std::unique_ptr<sql::connection> db = connect();
  db->run("UPDATE journal SET record = ? WHERE cause = 'count'", sql::blob{encoded.bytes()});
  sql::migrate(*db);
  CHECK(db->value<instant>("SELECT as_of FROM movements WHERE cause = 'count'") == instant{5s});
}

TEST_CASE_METHOD(released_ledger, "the history of 0.1 can be archived") {
  serve();
  wait_until([&] { return node->say("HF.SELLABLE LAST") == "1"; }, "the overdue hold has ended");
  const std::string history = run_program({"export", "movements", "--url", node->url()}).output;
  const std::string files = folder.path() / "archive";
  const finished_run archived = run_program({"archive", "--url", node->url(), "--to", files, "--before",
                                             text_at(node->get("/v1/cluster"), "/now")});
  INFO(archived.output);
  REQUIRE(archived.status == 0);

  CHECK(run_program({"export", "movements", "--url", node->url(), "--archive", files}).output == history);
  CHECK(outcome(node->get("/v1/reservations/never-made")) == "410 archived");
  CHECK(node->say("HF.SHIP split") == "shipped");
  CHECK_THAT(run_program({"audit", server ? "--ledger" : "--data", server ? server->url() : node->data(),
                          "--archive", files})
                 .output,
             Catch::Contains("The books balance"));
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
