#include <csignal>
#include <set>

#include <catch2/catch.hpp>
#include <sys/resource.h>

#include "holdfast/persistence/data_folder.hpp"
#include "holdfast/persistence/sqlite/database.hpp"
#include "support/served_node.hpp"

namespace holdfast::testing {
namespace {

using id_set = std::set<std::string>;

/// Sells orders of two lines, and remembers which were sent and which were confirmed.
struct long_sale : served_node {
  long_sale() {
    REQUIRE(say("HF.ADJUST po A 1000000") == "1000000");
    REQUIRE(say("HF.ADJUST po B 1000000") == "1000000");
  }

  static void send_order(cli::resp_client& link, const std::string& id) {
    link.send({"HF.RESERVE", id, "LINES", "A", "1", "B", "2"});
  }

  /// Calls `meanwhile` after the first answer, and reads on until all have come or the connection ends.
  std::map<std::string, int> sell(
      int count, const std::function<void()>& meanwhile = [] {}) {
    cli::resp_client link{resp};
    const std::size_t first = sent.size();
    for (int number = 0; number < count; ++number)
      send_order(link, sent.emplace_back(fmt::format("o{}", sent.size())));
    std::map<std::string, int> seen;
    try {
      for (std::size_t at = first; at < sent.size(); ++at) {
        const std::string reply = link.receive();
        ++seen[reply.substr(0, reply.find(' '))];
        if (reply == "ordered") confirmed.insert(sent[at]);
        if (reply.starts_with("-BUSY")) turned_away.insert(sent[at]);
        if (at == first) meanwhile();
      }
    } catch (const std::runtime_error&) {
      ++seen["closed"];
    }
    return seen;
  }

  id_set in_ledger() const {
    sqlite::database ledger{data_folder::ledger_in(data()), sqlite::database::access::read};
    sql::cursor rows =
        ledger.query("SELECT reservation, sum(quantity) FROM movements WHERE source = 'free' GROUP BY 1");
    id_set ids;
    while (rows.next()) {
      ids.insert(rows.read<std::string>());
      REQUIRE(rows.read<units>() == 3);
    }
    return ids;
  }

  void check_retries_take_nothing_twice() {
    CHECK(std::ranges::includes(in_ledger(), confirmed));
    cli::resp_client link{resp};
    for (const std::string& id : sent) send_order(link, id);
    for (std::size_t count = 0; count < sent.size(); ++count) REQUIRE(link.receive() == "ordered");
    CHECK(in_ledger().size() == sent.size());
    CHECK(run_program({"audit", "--data", data()}).status == 0);
  }

  void limit_file_size(rlim_t bytes) {
    const rlimit limit{bytes, RLIM_INFINITY};
    REQUIRE(::prlimit(process->id(), RLIMIT_FSIZE, &limit, nullptr) == 0);
  }

  std::vector<std::string> sent;
  id_set confirmed;
  id_set turned_away;
};

TEST_CASE_METHOD(long_sale, "every answered order survives kill -9, whole") {
  for (int crash = 0; crash < 4; ++crash) {
    sell(1'000, [&] { kill(); });
    CHECK(std::ranges::includes(in_ledger(), confirmed));
    start();
  }
  CHECK_FALSE(confirmed.empty());
  check_retries_take_nothing_twice();
}

TEST_CASE_METHOD(long_sale, "SIGTERM answers every order that it lets into the ledger") {
  const cli::resp_client idle{resp};
  sell(2'000, [&] { process->signal(SIGTERM); });
  CHECK(process->wait() == 0);
  CHECK(in_ledger() == confirmed);
  start();
  check_retries_take_nothing_twice();
}

TEST_CASE_METHOD(long_sale, "a full disk loses nothing, and selling resumes when it has room") {
  REQUIRE(sell(100) == std::map<std::string, int>{{"ordered", 100}});
  // Room for a new term or two, but not for a batch of orders.
  limit_file_size(std::filesystem::file_size(std::filesystem::path{data()} / "ledger.db-wal") + 40'000);
  while (turned_away.empty()) {
    for (const auto& [reply, count] : sell(200)) REQUIRE((reply == "ordered" || reply == "-BUSY"));
  }
  CHECK(get("/healthz").status == 200);
  CHECK(get("/v1/stock?sku=A").status == 200);
  CHECK(in_ledger() == confirmed);

  limit_file_size(RLIM_INFINITY);
  wait_until([&] { return get("/readyz").status == 200; }, "the node is ready again");
  check_retries_take_nothing_twice();
  CHECK_THAT(process->output(),
             Catch::Contains("cannot use the ledger") && Catch::Contains("being written again"));
}

TEST_CASE_METHOD(served_node, "a hold expires by the real clock, across a restart") {
  REQUIRE(say("HF.ADJUST po A 2") == "2");
  REQUIRE(say("HF.RESERVE short TTL 300 LINES A 1") == "ordered");
  REQUIRE(say("HF.RESERVE long LINES A 1") == "ordered");
  kill();
  start();
  wait_until([&] { return sql("SELECT ordered FROM stock_levels") == 1; }, "the short hold has ended");
  CHECK(outcome(get("/v1/reservations/short")) == "200 expired");
  CHECK(say("HF.PAY short") == "paid");
}

}  // namespace
}  // namespace holdfast::testing
