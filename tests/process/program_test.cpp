#include <csignal>
#include <regex>
#include <sstream>

#include <catch2/catch.hpp>

#include "support/direct_ledger.hpp"
#include "support/served_node.hpp"

namespace holdfast::testing {
namespace {

using Catch::Contains;

std::string failure_of(const std::vector<std::string>& arguments) {
  const finished_run run = run_program(arguments);
  CHECK(run.status != 0);
  return run.output;
}

TEST_CASE("the program explains itself") {
  CHECK_THAT(run_program({"--version"}).output, Catch::Matches(R"(holdfast \d+\.\d+\.\d+\n)"));
  CHECK_THAT(run_program({"serve", "--help"}).output, Contains("--resp HOST:PORT"));
  CHECK_THAT(failure_of({}), Contains("demo"));
  CHECK_THAT(failure_of({"sevre"}), Contains("sevre"));
  CHECK_THAT(failure_of({"demo", "--buyers", "0"}), Contains("--buyers"));
}

TEST_CASE("the demo sells exactly what there is") {
  const finished_run run = run_program({"demo", "--buyers", "3000", "--units", "70", "--connections", "5"});
  CHECK(run.status == 0);
  CHECK_THAT(run.output, Contains("Sold 70 of 70, and told 2,930 buyers") && Contains("shipped") &&
                             Contains("waiting, place 2") && Contains("books balance"));
}

TEST_CASE_METHOD(served_node, "start-up names what is in its way, and touches nothing") {
  const cli::temporary_folder elsewhere;
  const std::string unused = elsewhere.path() / "data";
  const std::string any_port = "127.0.0.1:0";
  CHECK_THAT(failure_of({"serve", "--data", unused, "--http", any_port, "--resp", to_text(resp)}),
             Contains(to_text(resp)) && Contains("in use"));
  CHECK_THAT(failure_of({"serve", "--data", unused, "--http", "0.0.0.0:0", "--resp", any_port}),
             Contains("loopback only"));
  CHECK_FALSE(std::filesystem::exists(unused));

  CHECK_THAT(failure_of({"serve", "--data", data(), "--http", any_port, "--resp", any_port}),
             Contains(data()) && Contains("in use by another node"));
  write_file(elsewhere.path() / "node.toml", "[limits]\nwait = 5\n");
  CHECK_THAT(failure_of({"serve", "--config", elsewhere.path() / "node.toml"}), Contains("line 2"));
  CHECK(say("HF.ADJUST po A 1") == "1");
}

TEST_CASE_METHOD(served_node, "stock prints a table, or JSON") {
  for (const char* line : {"HF.ADJUST 1 MUG 1200 WAREHOUSE east", "HF.ADJUST 2 MUG 5", "HF.ADJUST 1 保温杯 2",
                           "HF.RESERVE o LINES MUG 3"}) {
    REQUIRE_THAT(say(line), !Catch::StartsWith("-"));
  }
  CHECK(run_program({"stock", "--url", url()}).output ==
        "SKU     WAREHOUSE  ON_HAND  AVAILABLE  SELLABLE  CART  ORDERED  PAID  SAFETY  SHORTFALL\n"
        "MUG     east         1,200      1,197     1,197     0        3     0       0          0\n"
        "MUG     main             5          5         5     0        0     0       0          0\n"
        "MUG     (all)        1,205      1,202     1,202     0        3     0       0          0\n"
        "保温杯  main             2          2         2     0        0     0       0          0\n");
  CHECK_THAT(run_program({"stock", "MUG", "--warehouse", "main", "--json", "--url", url()}).output,
             Catch::StartsWith(R"({"sku":"MUG","on_hand":5,)"));
  CHECK_THAT(failure_of({"stock", "CUP", "--url", url()}), Contains("there is no SKU 'CUP'"));
  kill();
  CHECK_THAT(failure_of({"stock", "--url", url()}), Contains("no answer from " + url()));
}

TEST_CASE_METHOD(served_node, "audit exits 0 only if the books balance") {
  REQUIRE(say("HF.ADJUST po A 5") == "5");
  CHECK(run_program({"audit", "--data", data()}).status == 0);
  // Stopping stores a checkpoint, so that the row is there.
  stop();
  tamper(data_folder::ledger_in(data()), "UPDATE stocks SET on_hand = 6");
  CHECK_THAT(failure_of({"audit", "--data", data()}),
             Contains("do not balance") && Contains("'A' in 'main'"));
  CHECK_THAT(failure_of({"audit", "--data", data() + "/nothing"}), Contains("no such file"));
}

TEST_CASE("the embedding example sells through its handle, and its second run is all retries") {
  const cli::temporary_folder folder;
  for (int run = 0; run < 2; ++run) {
    child_process example{{HOLDFAST_EXAMPLE, folder.path()}};
    CHECK(example.wait() == 0);
    CHECK_THAT(example.output(), Contains("SO-2 wants 2: sold_out") && Contains("SO-1 ships: shipped") &&
                                     Contains("mugs: 1 on hand, 1 available"));
  }
}

TEST_CASE("the example of a member joins a cluster, sells, and leaves") {
  const served_node first{{"HOLDFAST_NODE=a", "HOLDFAST_CLUSTER=127.0.0.1:0"}};
  const std::string file = first.data() + "/member.toml";
  write_file(file, "node = 'member'\ndata = '.'\ncluster = '127.0.0.1:0'");
  const finished_run run = run_to_end({HOLDFAST_CLUSTER_EXAMPLE, file});
  CHECK(run.status == 0);
  CHECK_THAT(run.output, Contains("member has") && Contains("SO-13: paid") && Contains("SO-14: sold_out"));
  CHECK(first.sql("SELECT paid FROM stock_levels WHERE sku = 'LAMP'") == 3);
}

TEST_CASE("the demo can keep a sale running, and audits it at Ctrl-C") {
  child_process demo{{HOLDFAST_PROGRAM, "demo", "--keep", "--buyers", "10"}};
  wait_until(
      [&] { return demo.output().find("/\n", demo.output().find("Watch it at")) != std::string::npos; },
      "the sale goes on");
  const std::string said = demo.output();
  const std::size_t url = said.rfind("http://");
  cli::http_client shop{said.substr(url, said.find('\n', url) - url)};
  wait_until(
      [&] {
        const cli::http_client::reply stock = shop.call("GET", "/v1/stock?sku=HEADPHONES");
        return stock.status == 200 && stock.body.at("ordered") != 0;
      },
      "something is sold");
  demo.signal(SIGINT);
  CHECK(demo.wait() == 0);
}

TEST_CASE("the shell completes every command, and the manual page has each") {
  const std::string packaging = HOLDFAST_SCRIPTS "/../packaging/";
  const auto completions = [&](const std::string& typed) {
    return run_to_end({"bash", "-c",
                       R"(source "$0"; COMP_WORDS=("$1" $2); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));
                                        COMP_WORDS[-1]=${COMP_WORDS[-1]%_}; _holdfast "$1"; echo "${COMPREPLY[@]}")",
                       packaging + "holdfast.bash", HOLDFAST_PROGRAM, typed + "_"})
        .output;
  };
  CHECK(completions("ser") == "serve\n");
  CHECK(completions("serve --re") == "--resp --redis\n");
  std::istringstream commands{completions("")};
  std::size_t count = 0;
  for (std::string name; commands >> name; ++count) {
    CHECK_THAT(read_file(packaging + "holdfast.1"),
               Contains(".B " + std::regex_replace(name, std::regex{"-"}, "\\-") + "\n"));
  }
  CHECK(count > 10);
}

}  // namespace
}  // namespace holdfast::testing
