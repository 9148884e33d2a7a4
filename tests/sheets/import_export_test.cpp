#include <fstream>
#include <iterator>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <catch2/catch.hpp>

#include "holdfast/cli/patient_buyers.hpp"
#include "support/served_node.hpp"

namespace holdfast::testing {
namespace {

using Catch::Contains;

class importing_node : public served_node {
public:
  [[nodiscard]] std::string sheet_file() const { return files_.path() / "stock.csv"; }

  finished_run run_import(const std::string& text, std::vector<std::string> flags = {}) const {
    write_file(sheet_file(), text);
    flags.insert(flags.begin(), {"import", sheet_file(), "--url", url()});
    return run_program(std::move(flags));
  }

  std::string imported(const std::string& text, std::vector<std::string> flags = {}) const {
    const finished_run run = run_import(text, std::move(flags));
    INFO(run.output);
    REQUIRE(run.status == 0);
    return run.output;
  }

  [[nodiscard]] std::string exported(std::vector<std::string> words) const {
    words.insert(words.begin(), {"export", "--url", url()});
    const finished_run run = run_program(std::move(words));
    INFO(run.output);
    REQUIRE(run.status == 0);
    return run.output;
  }

  [[nodiscard]] std::int64_t units_on_hand() const { return sql("SELECT sum(on_hand) FROM stock_levels"); }

private:
  cli::temporary_folder files_;
};

/// Long enough for several batches and pages.
std::string sheet_of_parts(int parts, int each) {
  std::string text = "sku,quantity\n";
  for (int at = 0; at < parts; ++at) text += fmt::format("PART-{},{}\n", at, each);
  return text;
}

TEST_CASE_METHOD(importing_node, "an import sets what it lists, and a second run changes nothing") {
  REQUIRE(say("HF.ADJUST po BOLT 9") == "9");
  REQUIRE(say("HF.ADJUST po NUT 5") == "5");
  const std::string text = "sku,qty\nBOLT,4\nNUT,\nPIN,2\n";

  CHECK_THAT(imported(text, {"--dry-run"}),
             Contains("'BOLT' in 'main': 9 -> 4") && Contains("2 would change"));
  CHECK(units_on_hand() == 14);
  CHECK(get("/v1/stock?sku=PIN").status == 404);

  CHECK_THAT(imported(text), Contains("Read 3 rows: 2 changed, 0 unchanged, 1 skipped") &&
                                 Contains("no quantity") && !Contains("\r"));
  CHECK(units_on_hand() == 11);

  const boost::json::value report = boost::json::parse(imported(text, {"--json"}));
  CHECK(report.at("changed") == 0);
  CHECK(report.at("unchanged") == 2);
  CHECK(report.at_pointer("/remarks/no_quantity/examples/0/row") == 3);
  CHECK(sql("SELECT count(*) FROM movements") == 4);
}

TEST_CASE_METHOD(importing_node, "a refused import changes nothing, however late the fault") {
  const finished_run run = run_import(sheet_of_parts(7'000, 1) + "ROPE,2.5\n");
  CHECK(run.status != 0);
  CHECK_THAT(run.output, Contains("row 7002") && Contains("2.5"));
  CHECK_THAT(run_import("sku,qty\nA,1\n", {"--as-of", "May"}).output, Contains("--as-of"));
  CHECK(sql("SELECT count(*) FROM stock_levels") == 0);

  kill();
  CHECK_THAT(run_import("sku,qty\nA,1\n").output, Contains("no answer from " + url()));
}

TEST_CASE_METHOD(importing_node,
                 "an import allows for what moved since --as-of, and yields to a later count") {
  REQUIRE(say("HF.ADJUST po BOLT 3") == "3");
  imported("sku,qty\nBOLT,10\n", {"--as-of", "2020-01-02T00:00:00Z"});
  CHECK(units_on_hand() == 13);
  CHECK_THAT(imported("sku,qty\nBOLT,50\n", {"--as-of", "2020-01-01T00:00:00Z"}), Contains("later count"));
  CHECK(units_on_hand() == 13);
}

TEST_CASE_METHOD(importing_node,
                 "an import warns of a net figure, and of a shortfall, where there are holds") {
  const std::string shop = "SKU,In stock?,Stock\nBOLT,1,5\n";
  CHECK_THAT(imported(shop), !Contains("Warning"));
  REQUIRE(say("HF.RESERVE o LINES BOLT 2") == "ordered");
  CHECK_THAT(imported(shop), Contains("net of open orders") && Contains("2 held"));
  CHECK_THAT(imported("sku,on hand\nBOLT,1\n"), Contains("shortfall") && !Contains("net of"));
  CHECK(text_at(get("/v1/reservations/o"), "/lines/0/held") == "2");
}

TEST_CASE_METHOD(importing_node, "exported stock imports again unchanged, here or on a new node") {
  imported(sheet_of_parts(4'500, 3));
  for (const char* text :
       {"=1+1", "+A", "-5", "@a", "'a", "'007", " a ", "007", "a,\"b\";=c", "Total", "杯"}) {
    const boost::json::object receipt{{"id", "po"}, {"sku", text}, {"warehouse", text}, {"delta", 2}};
    REQUIRE(post("/v1/stock/adjustments", boost::json::serialize(receipt)).status == 200);
  }
  const std::string stock = exported({"stock"});
  CHECK_THAT(stock, Contains("\n'=1+1,'=1+1,2,") && Contains("\n007,007,2,"));
  CHECK_THAT(imported(stock), Contains("0 changed, 4,511 unchanged, 0 skipped"));

  const importing_node fresh;
  fresh.imported(stock);
  CHECK(fresh.exported({"stock"}) == stock);
}

TEST_CASE_METHOD(importing_node,
                 "export writes open holds and movements, and keeps the old file if it fails") {
  imported("sku,qty\nBOLT,9\nNUT,9\n");
  REQUIRE(say("HF.RESERVE =o CUSTOMER @u LINES BOLT 2 NUT 1") == "ordered");
  REQUIRE(say("HF.PAY =o") == "paid");
  REQUIRE(say("HF.RESERVE gone LINES BOLT 1") == "ordered");
  REQUIRE(say("HF.CANCEL gone") == "cancelled");
  CHECK(exported({"holds", "--sku", "BOLT"}) ==
        "reservation,state,sku,warehouse,held,channel,customer,expires_at,preordered,expected_at,revision,"
        "kits\n"
        "'=o,paid,BOLT,main,2,,'@u,,0,,,\n");
  CHECK_THAT(exported({"movements", "--sku", "NUT"}),
             Contains(",NUT,main,outside,free,9,") && Contains(",ordered,paid,1,'=o,") && !Contains("BOLT"));

  CHECK(exported({"stock", "--sku", "NUT", "--output", sheet_file()}).empty());
  CHECK(run_program({"export", "stock", "--sku", "PIN", "--output", sheet_file(), "--url", url()}).status !=
        0);
  std::ifstream file{sheet_file()};
  CHECK(std::string(std::istreambuf_iterator<char>{file}, {}) ==
        "sku,warehouse,on_hand,available,safety,cart,ordered,paid,shortfall,unsellable,incoming,backordered\n"
        "NUT,main,9,8,0,0,0,1,0,0,0,0\n");
}

TEST_CASE_METHOD(importing_node, "an import outlasts a restart of the node") {
  write_file(sheet_file(), sheet_of_parts(20'000, 2));
  child_process running{{HOLDFAST_PROGRAM, "import", sheet_file(), "--url", url()}};
  wait_until([&] { return units_on_hand() > 0 || !running.is_running(); }, "the import has begun");
  kill();
  start();
  CHECK(running.wait() == 0);
  CHECK(units_on_hand() == 40'000);
}

TEST_CASE_METHOD(importing_node, "an import during a sale never oversells, and disturbs no hold") {
  imported("sku,qty\nHOT,300\n");
  REQUIRE(say("HF.RESERVE early LINES HOT 10") == "ordered");
  const boost::json::value early = get("/v1/reservations/early").body;

  cli::patient_buyers crowd{{.nodes = {url()}, .sku = "HOT", .buyers = 100'000'000}};
  // Each count includes what is held by then, so none may put those units on sale again.
  for (const int on_shelf : {300, 600, 600, 900, 900})
    imported(sheet_of_parts(500, on_shelf) + fmt::format("HOT,{}\n", on_shelf));
  wait_until([&] { return say("HF.SELLABLE HOT") == "0"; }, "all is sold");
  crowd.close_listeners();

  CHECK(crowd.finish().winners.size() == 890);
  CHECK(sql("SELECT on_hand FROM stock_levels WHERE sku = 'HOT'") == 900);
  CHECK(sql("SELECT cart + ordered + paid FROM stock_levels WHERE sku = 'HOT'") == 900);
  CHECK(get("/v1/reservations/early").body == early);
  CHECK(run_program({"audit", "--data", data()}).status == 0);
}

}  // namespace
}  // namespace holdfast::testing
