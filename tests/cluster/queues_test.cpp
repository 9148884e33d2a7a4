#include <catch2/catch.hpp>

#include "holdfast/cli/sheets/patient_client.hpp"
#include "support/served_cluster.hpp"

namespace holdfast::testing {
namespace {

/// Three nodes, and a caller that tries again as a shop would.
struct patient_shop : served_cluster {
  patient_shop() { add_nodes(3); }

  cli::http_client::reply call(std::size_t node, const char* method, const std::string& target,
                               const std::string& body = {}) {
    return sheets::patient_client{nodes[node % nodes.size()].url(), true}.insist(method, "/v1/" + target,
                                                                                 body);
  }

  void must(std::size_t node, const char* method, const std::string& target, const std::string& body = {}) {
    INFO(target);
    REQUIRE(call(node, method, target, body).status / 100 == 2);
  }

  /// `fields` each end in a comma.
  cli::http_client::reply order(std::size_t node, const std::string& id, const char* sku,
                                const char* fields = "") {
    return call(node, "POST", "reservations",
                fmt::format(R"({{"id":"{}",{}"lines":[{{"sku":"{}","quantity":1}}]}})", id, fields, sku));
  }

  std::string read(std::size_t node, const std::string& id, const char* json_pointer) {
    return text_at(call(node, "GET", "reservations/" + id), json_pointer);
  }
};

TEST_CASE_METHOD(patient_shop, "a definition binds the next request on another node") {
  must(0, "POST", "stock/adjustments", R"({"id":"po","sku":"MUG","delta":1000})");
  must(0, "POST", "stock/policies", R"({"id":"pin","sku":"MUG","buckets":6})");
  for (std::size_t node = 0; node < 6; ++node) {
    const auto next_order = [&](const char* name, const char* sku) {
      return order(node + 1, fmt::format("{}-{}", name, node), sku);
    };
    must(node, "PUT", "warehouses/main", R"({"sells":false})");
    CHECK(outcome(next_order("loose", "MUG")) == "409 sold_out");
    must(node, "PUT", "warehouses/main", "{}");
    CHECK(text_at(next_order("loose", "MUG"), "/state") == "ordered");

    must(node, "PUT", "kits/BOX",
         fmt::format(R"({{"components":[{{"sku":"MUG","quantity":{}}}]}})", node + 2));
    CHECK(text_at(next_order("boxed", "BOX"), "/lines/0/held") == std::to_string(node + 2));
    must(node, "DELETE", "kits/BOX?id=" + std::to_string(node));
    CHECK(outcome(next_order("late", "BOX")) == "404 unknown_sku");

    must(node, "PUT", "sales/drop", R"({"skus":["MUG"],"windows":[{"opens_at":"2200-01-01T00:00:00Z"}]})");
    CHECK(outcome(next_order("early", "MUG")) == "409 sale_not_open");
    must(node, "DELETE", "sales/drop?id=" + std::to_string(node));
  }
}

TEST_CASE_METHOD(patient_shop,
                 "a wait-list and a queue of pre-orders keep their order as each node is killed") {
  constexpr std::size_t buyers = 12;
  constexpr std::size_t served_each_time = 3;
  const auto waiter = [](std::size_t number) { return fmt::format("waiter-{}", buyers - number); };
  const auto preorder = [](std::size_t number) { return fmt::format("preorder-{}", buyers - number); };
  must(0, "POST", "stock/counts", R"({"id":"none","sku":"DROP","on_hand":0})");
  must(0, "POST", "stock/deliveries", R"({"id":"due","sku":"BOOK","delivery":"PO-1","quantity":50})");
  for (std::size_t number = 0; number < buyers; ++number) {
    REQUIRE(text_at(order(number, waiter(number), "DROP", R"("wait_ms":86400000,)"), "/place") ==
            std::to_string(number + 1));
    REQUIRE(text_at(order(number, preorder(number), "BOOK", R"("preorder":true,)"), "/state") == "ordered");
  }

  for (std::size_t victim = 0; victim < nodes.size(); ++victim) {
    const std::size_t survivor = victim + 1;
    // The kill may fall between a receipt and the serving of its units.
    must(survivor, "POST", "stock/adjustments",
         fmt::format(R"({{"id":"{}","sku":"DROP","delta":{}}})", victim, served_each_time));
    nodes[victim].kill();
    must(survivor, "POST", "stock/adjustments",
         fmt::format(R"({{"id":"{}","sku":"BOOK","delta":{},"delivery":"PO-1"}})", victim, served_each_time));
    CHECK(outcome(order(survivor, "newcomer", "DROP")) == "409 sold_out");
    CHECK(outcome(order(survivor, "newcomer", "BOOK")) == "409 sold_out");

    const std::size_t served = (victim + 1) * served_each_time;
    for (std::size_t number = 0; number < served; ++number) {
      wait_until([&] { return read(survivor, waiter(number), "/state") == "ordered"; },
                 waiter(number) + " is served");
      wait_until([&] { return read(survivor, preorder(number), "/lines/0/preordered") == "0"; },
                 preorder(number) + " is served");
    }
    for (std::size_t number = served; number < buyers; ++number) {
      CHECK(read(survivor, waiter(number), "/place") == std::to_string(number - served + 1));
      CHECK(read(survivor, preorder(number), "/lines/0/preordered") == "1");
    }
    nodes[victim].start();
    await_workers(nodes[victim], 3);
  }
  CHECK(run_program({"audit", "--ledger", ledger_url}).status == 0);
}

TEST_CASE_METHOD(patient_shop, "PostgreSQL's views have each movement's channel and time, and pre-orders") {
  must(0, "POST", "stock/adjustments", R"({"id":"po","sku":"MUG","delta":1,"at":"1970-01-01T00:00:07Z"})");
  must(1, "POST", "stock/deliveries", R"({"id":"due","sku":"MUG","delivery":"PO-1","quantity":5})");
  for (const char* id : {"now", "later"})
    REQUIRE(order(2, id, "MUG", R"("state":"paid","channel":"web","preorder":true,)").status / 100 == 2);
  must(0, "POST", "reservations/now/ship", R"({"at":"1970-01-01T00:00:09Z"})");

  const auto ledger = server.connect();
  CHECK(ledger->value<std::string>(
            "SELECT string_agg(coalesce(channel, '-') || ' ' || CASE WHEN happened_at = at THEN 'then' "
            "ELSE CAST(happened_at AS text) END, ', ' ORDER BY position) FROM movements") ==
        "- 7000, web then, web then, web 9000");
  CHECK(ledger->value<std::string>("SELECT on_hand || ' ' || paid FROM stock_levels") == "0 1");
}

}  // namespace
}  // namespace holdfast::testing
