#include <catch2/catch.hpp>

#include "support/direct_ledger.hpp"
#include "support/served_cluster.hpp"

namespace holdfast::testing {
namespace {

using Catch::Contains;

TEST_CASE_METHOD(served_cluster, "migrate moves a stopped node's whole shop to PostgreSQL") {
  served_node old;
  REQUIRE(old.say("HF.ADJUST po 保温杯 9") == "9");
  REQUIRE(
      old.post("/v1/stock/policies", R"({"id":"p","sku":"保温杯","safety":1,"quotas":{"web":{"units":2}}})")
          .status == 200);
  REQUIRE(old.call("PUT", "/v1/sales/s", R"({"sku":"保温杯","per_customer":1})").status == 200);
  REQUIRE(old.say("HF.RESERVE o1 CUSTOMER u LINES 保温杯 1") == "ordered");
  REQUIRE(old.say("HF.CANCEL never") == "cancelled");
  REQUIRE(old.post("/v1/reconciliation").status == 200);
  std::map<std::string, boost::json::value> before;
  for (const char* target :
       {"/v1/stock", "/v1/movements", "/v1/reservations/o1", "/v1/sales/s", "/v1/reconciliation"}) {
    before[target] = old.get(target).body;
  }

  const auto migrate = [&] { return run_program({"migrate", "--data", old.data(), "--to", ledger_url}); };
  CHECK_THAT(migrate().output, Contains("in use by another node"));
  old.stop();

  const std::filesystem::path file = data_folder::ledger_in(old.data());
  tamper(file, "UPDATE stocks SET on_hand = 10");
  CHECK_THAT(migrate().output, Contains("do not balance"));
  tamper(file, "UPDATE stocks SET on_hand = 9");
  const finished_run moved = migrate();
  INFO(moved.output);
  REQUIRE(moved.status == 0);
  CHECK_THAT(migrate().output, Contains("already has a ledger"));
  CHECK_THROWS_WITH(old.start(), Contains("it has moved to PostgreSQL"));

  const served_node& node = add_node();
  for (const auto& [target, body] : before) CHECK(node.get(target).body == body);
  CHECK(node.say("HF.ADJUST po 保温杯 9") == "7");
  CHECK(node.say("HF.RESERVE never CUSTOMER v LINES 保温杯 1") == "cancelled");
  CHECK(node.say("HF.RESERVE o2 CUSTOMER u LINES 保温杯 1") == "limit_reached");
  CHECK(node.say("HF.PAY o1") == "paid");
  CHECK_THAT(run_program({"drill", "--ledger", ledger_url}).output, Contains("in use"));
}

TEST_CASE("the drill kills a node, and sells exactly what there is") {
  const std::unique_ptr<postgres_server> server = each_engine();
  std::vector<std::string> arguments{"drill", "--buyers", "900", "--units", "600"};
  if (server) arguments.insert(arguments.end(), {"--ledger", server->url()});
  const finished_run run = run_program(arguments);
  CHECK(run.status == 0);
  CHECK_THAT(run.output, Contains("kill -9 of node c") && Contains("Sold 600 of 600, and told 300") &&
                             Contains("longest wait") && Contains("books balance"));
}

}  // namespace
}  // namespace holdfast::testing
