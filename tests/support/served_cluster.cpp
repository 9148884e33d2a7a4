#include "support/served_cluster.hpp"

#include <catch2/catch.hpp>

namespace holdfast::testing {
namespace {

constexpr units hot_stock = 100'000'000;

/// A plan may change at any moment on a slow machine, so even a calm cluster may ask for a retry.
int insist(const served_node& node, const std::string& target, const std::string& body) {
  long status = 0;
  wait_until([&] { return (status = node.post(target, body).status) != 503; }, target + " is answered");
  return static_cast<int>(status);
}

}  // namespace

std::vector<std::string> served_cluster::variables_for(const std::string& name) const {
  return {"HOLDFAST_NODE=" + name, "HOLDFAST_LEDGER=" + ledger_url, "HOLDFAST_CLUSTER=127.0.0.1:0"};
}

served_node& served_cluster::add_node(std::vector<std::string> variables) {
  std::ranges::copy(variables_for(std::string(1, static_cast<char>('a' + nodes.size()))),
                    std::back_inserter(variables));
  served_node& added = nodes.emplace_back(std::move(variables));
  await_workers(added, std::ssize(nodes));
  return added;
}

void served_cluster::add_nodes(int count) {
  for (; count > 0; --count) add_node();
}

std::map<std::string, std::int64_t> served_cluster::live(const served_node& witness, const char* figure) {
  std::map<std::string, std::int64_t> figures;
  const boost::json::value cluster = witness.get("/v1/cluster").body;
  for (const boost::json::value& each : cluster.at("nodes").as_array()) {
    if (each.at("alive").as_bool()) figures.emplace(each.at("name").as_string(), each.at(figure).as_int64());
  }
  return figures;
}

void served_cluster::await_workers(const served_node& witness, std::int64_t count) {
  wait_until(
      [&] {
        return std::ranges::count_if(live(witness, "partitions"),
                                     [&](const auto& entry) { return entry.second >= 256 / count; }) == count;
      },
      fmt::format("{} nodes share the partitions", count));
}

void served_cluster::start_sale() {
  REQUIRE(insist(nodes.front(), "/v1/stock/adjustments",
                 fmt::format(R"({{"id":"po","sku":"hot","delta":{}}})", hot_stock)) == 200);
  REQUIRE(insist(nodes.front(), "/v1/stock/policies", R"({"id":"pin","sku":"hot","buckets":6})") == 200);
  std::vector<std::string> urls;
  urls.reserve(nodes.size());
  for (const served_node& each : nodes) urls.push_back(each.url());
  buyers_.emplace(cli::patient_buyers::sale_plan{urls, "hot", hot_stock});
  await_more_sales();
}

void served_cluster::await_more_sales() {
  wait_until([&, enough = buyers_->answered() +
                          200] { return buyers_->has_finished() || buyers_->answered() >= enough; },
             "the sale goes on");
}

void served_cluster::end_sale(const postgres_server& holder) {
  await_more_sales();
  buyers_->close_listeners();
  const cli::patient_buyers::outcome sale = buyers_->finish();
  CHECK(sale.refused == 0);

  std::vector<std::string> stored;
  const auto ledger = holder.connect();
  for (sql::cursor rows = ledger->query("SELECT reservation FROM movements WHERE source = 'free' ORDER BY 1");
       rows.next();) {
    stored.push_back(rows.read<std::string>());
  }
  CHECK(std::ranges::equal(stored, sale.winners));

  const auto buy_all = [&](units quantity) {
    return insist(nodes.back(), "/v1/reservations",
                  fmt::format(R"({{"id":"rest","lines":[{{"sku":"hot","quantity":{}}}]}})", quantity));
  };
  CHECK(buy_all(hot_stock - std::ssize(stored) + 1) == 409);
  CHECK(buy_all(hot_stock - std::ssize(stored)) / 100 == 2);
  CHECK(run_program({"audit", "--ledger", ledger_url}).status == 0);
}

}  // namespace holdfast::testing
