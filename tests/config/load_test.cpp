#include "holdfast/config/load.hpp"

#include <set>

#include <catch2/catch.hpp>

#include "holdfast/config/fields.hpp"
#include "support/settings_text.hpp"

namespace holdfast::testing {
namespace {

using Catch::Contains;

TEST_CASE("flags beat variables, which beat the file") {
  const std::map<std::string, std::string> variables{{"HOLDFAST_NODE", "variable"},
                                                     {"HOLDFAST_HTTP", "[::1]:2"},
                                                     {"HOLDFAST_LIMITS_CUSTOMER_RATE", "0.5"},
                                                     {"HOLDFAST_RECONCILER_ALERT_ONLY", "true"}};
  const settings loaded = load_text(
      "node = 'file'\nhttp = 'localhost:1'\nlimits.wait_ms = 7\n[warehouses.'east 1']\npriority = -2",
      {.variable =
           [&](const char* name) { return variables.contains(name) ? variables.at(name).c_str() : nullptr; },
       .flags = {{"node", "flag"}}});
  CHECK(loaded.node == "flag");
  CHECK(loaded.http == endpoint{"::1", 2});
  CHECK(loaded.limits.wait == 7ms);
  CHECK(loaded.limits.per_customer.per_second == 0.5);
  CHECK(loaded.reconciler.alert_only);
  CHECK(loaded.priorities == warehouse_priorities{{"east 1", -2}});
}

TEST_CASE("a wrong setting is named, with its line") {
  CHECK_THROWS_WITH(load_text("[limits]\n\nwiat_ms = 5"),
                    Contains("line 3: there is no setting 'limits.wiat_ms'"));
  CHECK_THROWS_WITH(load_text("node = 'a'\n[limit]"), Contains("line 2: there is no setting 'limit'"));
  CHECK_THROWS_WITH(load_text("[warehouses.east]\nprio = 1"),
                    Contains("line 2") && Contains("warehouses.east.prio"));
  CHECK_THROWS_WITH(load_text("[limits]\nwait_ms = 2.5"),
                    Contains("line 2: limits.wait_ms must be a whole number"));
  CHECK_THROWS_WITH(load_text("limits.customer_rate = nan"),
                    Contains("line 1: limits.customer_rate must be"));
  CHECK_THROWS_WITH(load_text("http = 8080"), Contains("http must be HOST:PORT"));
  CHECK_THROWS_WITH(load_text("limits = 3"), Contains("limits must be a table"));
  CHECK_THROWS_WITH(load_text("\nnode = unquoted"), Contains("line 2"));
  CHECK_THROWS_WITH(load_settings({.flags = {{"log_level", "loud"}}}),
                    Contains("--log-level must be one of"));
  CHECK_THROWS_WITH(load_settings({.flags = {{"resp", "host:70000"}}}), Contains("--resp must be HOST:PORT"));
  CHECK_THROWS_WITH(load_settings({.file = "missing.toml"}), Contains("cannot read missing.toml"));
}

TEST_CASE("a file saved on Windows reads like any other") {
  CHECK(load_text("\xef\xbb\xbf[limits]\r\nwait_ms = 7\r\n").limits.wait == 7ms);
}

TEST_CASE("a relative data folder in a file is beside that file") {
  CHECK(load_text("data = 'stock'").data.parent_path().filename().string().starts_with("holdfast-"));
  CHECK(load_text("data = '/srv/stock'").data == "/srv/stock");
}

TEST_CASE("certificates in a file are beside that file") {
  CHECK(load_text("[peers]\nca = 'ca.pem'")
            .peers.ca.parent_path()
            .filename()
            .string()
            .starts_with("holdfast-"));
}

TEST_CASE("a wrong ledger is refused without being repeated") {
  CHECK_THROWS_WITH(load_settings({.flags = {{"ledger", "mysql://shop:hunter2@db"}}}),
                    Contains("postgresql://") && !Contains("hunter2"));
}

TEST_CASE("the sample nodes share a folder, and no port") {
  std::set<std::filesystem::path> folders;
  std::set<std::uint16_t> ports;
  for (const char* name : {"a", "b", "c"}) {
    const settings node = load_settings({.file = fmt::format("{}/cluster/{}.toml", HOLDFAST_SAMPLES, name)});
    CHECK(node.node == name);
    folders.insert(node.data);
    ports.insert({node.http.port, node.resp.port, node.cluster.value().port});
  }
  CHECK(folders.size() == 1);
  CHECK(ports.size() == 9);
}

TEST_CASE("the sample files say what the manual says") {
  const settings sale = load_settings({.file = HOLDFAST_SAMPLES "/flash-sale.toml"});
  CHECK(sale.limits.per_customer.per_second == 2);
  CHECK(sale.limits.per_customer.burst == 5);

  settings defaults;
  settings sample = load_settings({.file = HOLDFAST_SAMPLES "/holdfast.toml"});
  const std::vector<setting_field> expected = fields_of(defaults);
  const std::vector<setting_field> found = fields_of(sample);
  for (std::size_t at = 0; at < expected.size(); ++at) {
    CAPTURE(expected[at].name);
    CHECK(std::visit([&](auto* value) { return *value == *std::get<decltype(value)>(found[at].target); },
                     expected[at].target));
  }
}

}  // namespace
}  // namespace holdfast::testing
