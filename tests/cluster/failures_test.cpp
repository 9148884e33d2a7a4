#include <csignal>

#include <catch2/catch.hpp>

#include "support/relay.hpp"
#include "support/served_cluster.hpp"

namespace holdfast::testing {
namespace {

TEST_CASE_METHOD(served_cluster, "a node joins a sale, and gets its share of partitions and buckets") {
  add_nodes(2);
  start_sale();
  const served_node& joined = add_node();
  wait_until(
      [&] {
        return live(joined, "buckets") == std::map<std::string, std::int64_t>{{"a", 2}, {"b", 2}, {"c", 2}};
      },
      "the buckets are spread");
  end_sale(server);
}

TEST_CASE_METHOD(served_cluster, "a sale survives the restart of each node in turn") {
  const bool is_killed = GENERATE(false, true);
  add_nodes(3);
  start_sale();
  for (served_node& each : nodes) {
    is_killed ? each.kill() : each.stop();
    await_more_sales();
    each.start();
    await_workers(each, 3);
  }
  end_sale(server);
}

TEST_CASE_METHOD(served_cluster, "a sale survives a crash of PostgreSQL") {
  add_nodes(3);
  start_sale();
  server.crash();
  for (const served_node& each : nodes) {
    wait_until([&] { return each.get("/readyz").status == 503; }, "the node knows that it cannot sell");
    CHECK(each.get("/healthz").status == 200);
  }
  server.start();
  await_workers(nodes[0], 3);
  end_sale(server);
}

TEST_CASE_METHOD(served_cluster, "a sale survives a failover to a synchronous standby") {
  const postgres_server standby{postgres_server::standby_of{server}};
  // The standby comes first, to be passed over for as long as it is one.
  ledger_url = fmt::format("postgresql://shop@{},{}/shop", standby.host(), server.host());
  add_nodes(3);
  start_sale();
  server.crash();
  REQUIRE(standby.administer("SELECT pg_promote()").output == "t\n");
  end_sale(standby);
  nodes.clear();
}

TEST_CASE_METHOD(served_cluster, "a node that is frozen in the middle of a transaction holds nobody up") {
  add_nodes(3);
  start_sale();

  // A lock on this table catches the writer inside a checkpoint, where it has the lock that its successor
  // needs.
  const auto trap = server.connect();
  const auto watcher = server.connect();
  trap->execute("BEGIN; LOCK TABLE checkpoint IN EXCLUSIVE MODE");
  std::optional<std::string> caught;
  wait_until(
      [&] {
        caught = watcher->value<std::string>(
            "SELECT application_name FROM pg_stat_activity WHERE wait_event = 'relation' AND "
            "application_name LIKE 'holdfast%'");
        return caught.has_value();
      },
      "a commit is caught");
  const std::size_t frozen = caught->back() - 'a';
  nodes.at(frozen).process->signal(SIGSTOP);
  trap->execute("ROLLBACK");

  await_workers(nodes[(frozen + 1) % 3], 2);
  await_more_sales();
  CHECK_THAT(nodes[(frozen + 1) % 3].process->output() + nodes[(frozen + 2) % 3].process->output(),
             Catch::Contains("fell silent in the middle of a commit"));
  nodes[frozen].process->signal(SIGCONT);
  await_workers(nodes[(frozen + 1) % 3], 3);
  end_sale(server);
}

TEST_CASE_METHOD(served_cluster, "a node that is cut off from its peers, but not from the ledger, yields") {
  // Younger nodes dial older ones, so all links of the first pass through its relay.
  const endpoint hidden = unused_endpoint();
  relay cable{hidden};
  const served_node& cut_off = add_node(
      {"HOLDFAST_CLUSTER=" + to_text(hidden), "HOLDFAST_PEERS_ADVERTISE=" + to_text(cable.address())});
  add_nodes(2);
  start_sale();

  cable.cut();
  wait_until(
      [&] {
        return live(cut_off, "partitions") ==
               std::map<std::string, std::int64_t>{{"a", 0}, {"b", 128}, {"c", 128}};
      },
      "the node has yielded");
  await_more_sales();
  CHECK(cut_off.get("/readyz").status == 503);
  CHECK(cut_off.get("/v1/stock?sku=hot").status == 200);

  cable.mend();
  await_workers(cut_off, 3);
  end_sale(server);
}

TEST_CASE_METHOD(served_cluster, "a node that can beat but not write yields") {
  add_nodes(2);
  start_sale();
  REQUIRE(server.administer("ALTER ROLE shop CONNECTION LIMIT 1").status == 0);
  // The first node is the writer, and its first connection is the one that writes.
  REQUIRE(
      server
          .administer(
              "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'holdfast a' "
              "ORDER BY backend_start LIMIT 1")
          .output == "t\n");
  wait_until(
      [&] { return nodes[1].process->output().find("has 256 of 256 partitions") != std::string::npos; },
      "the other node has taken over");
  await_more_sales();
  REQUIRE(server.administer("ALTER ROLE shop CONNECTION LIMIT -1").status == 0);
  await_workers(nodes[0], 2);
  end_sale(server);
}

TEST_CASE_METHOD(served_cluster, "a ledger that hangs keeps neither a reader nor SIGTERM waiting for ever") {
  served_node& node = add_node({"HOLDFAST_LIMITS_WAIT_MS=100", "HOLDFAST_LIMITS_STALL_MS=100"});
  const auto trap = server.connect();
  trap->execute("BEGIN; LOCK TABLE skus, members");
  CHECK(outcome(node.get("/v1/stock")) == "503 busy");
  node.process->signal(SIGTERM);
  CHECK(node.process->wait() == EXIT_FAILURE);
  CHECK_THAT(node.process->output(), Catch::Contains("stopping without the ledger"));
  node.kill();
}

TEST_CASE_METHOD(served_cluster, "holds that a lost node made still expire") {
  add_nodes(2);
  wait_until([&] { return nodes[1].say("HF.ADJUST po A 20") == "20"; }, "the stock is in");
  for (int number = 0; number < 20; ++number) {
    const std::string line = fmt::format("HF.RESERVE o{} TTL 1500 LINES A 1", number);
    wait_until([&] { return !nodes[1].say(line).starts_with('-'); }, "the order is answered");
  }
  nodes[1].kill();
  const auto ledger = server.connect();
  wait_until(
      [&] { return ledger->value<int>("SELECT count(*) FROM movements WHERE source = 'ordered'") == 20; },
      "every hold has ended");
  CHECK(nodes[0].say("HF.SELLABLE A") == "20");
}

}  // namespace
}  // namespace holdfast::testing
