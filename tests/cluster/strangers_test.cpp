#include <csignal>
#include <fstream>

#include <catch2/catch.hpp>

#include "support/raw_socket.hpp"
#include "support/relay.hpp"
#include "support/served_cluster.hpp"

namespace holdfast::testing {
namespace {

using Catch::Contains;

/// A CA, with a certificate for one host.
struct authority {
  explicit authority(std::string host_name = "127.0.0.1") : host(std::move(host_name)) {
    const finished_run run = run_to_end({HOLDFAST_SCRIPTS "/make-certificates", folder.path(), host});
    INFO(run.output);
    REQUIRE(run.status == 0);
  }

  [[nodiscard]] std::string file(const std::string& name) const { return folder.path() / name; }

  [[nodiscard]] std::vector<std::string> variables(const authority& trusted) const {
    return {"HOLDFAST_PEERS_CA=" + trusted.file("ca.pem"),
            "HOLDFAST_PEERS_CERTIFICATE=" + file(host + ".pem"), "HOLDFAST_PEERS_KEY=" + file(host + ".key")};
  }

  std::string host;
  cli::temporary_folder folder;
};

cli::node_process start_unready(const std::filesystem::path& data, std::vector<std::string> variables) {
  return {HOLDFAST_PROGRAM,
          {"--data", data, "--http", "127.0.0.1:0", "--resp", "127.0.0.1:0"},
          std::move(variables)};
}

void await_line(const child_process& node, const std::string& line) {
  wait_until([&] { return node.output().find(line) != std::string::npos; }, "the log says: " + line);
}

TEST_CASE_METHOD(served_cluster, "nodes sell over mutual TLS, and let no stranger in") {
  const authority own;
  const endpoint listener = unused_endpoint();
  std::vector<std::string> first = own.variables(own);
  first.push_back("HOLDFAST_CLUSTER=" + to_text(listener));
  const child_process& guard = *add_node(first).process;
  add_node(own.variables(own));
  start_sale();

  run_to_end({"sh", "-c", R"(openssl s_client -connect "$0" </dev/null)", to_text(listener)});
  await_line(guard, "refused a link from 127.0.0.1: peer did not return a certificate");

  // These know the ledger's password, and still get no link and no partition.
  const authority other;
  for (const bool has_certificate : {false, true}) {
    const cli::temporary_folder data;
    std::vector<std::string> variables = variables_for("stranger");
    if (has_certificate) std::ranges::copy(other.variables(own), std::back_inserter(variables));
    const cli::node_process stranger = start_unready(data.path(), variables);
    await_line(guard, has_certificate ? "certificate verify failed" : "wrong version number");
    await_line(stranger, "cannot link to the node \"a\"");
    await_more_sales();
    CHECK(live(nodes[0], "partitions")["stranger"] == 0);
    CHECK(cli::http_client{"http://" + to_text(stranger.http)}.call("GET", "/readyz").status == 503);
  }
  end_sale(server);
}

TEST_CASE_METHOD(served_cluster, "a certificate is good only for its own host") {
  const authority own;
  const endpoint listener = unused_endpoint();
  std::vector<std::string> variables = own.variables(own);
  variables.push_back("HOLDFAST_CLUSTER=" + to_text(listener));
  add_node(variables);
  server.connect()->run("UPDATE members SET address = ?", fmt::format("localhost:{}", listener.port));

  variables = variables_for("b");
  std::ranges::copy(own.variables(own), std::back_inserter(variables));
  const cli::temporary_folder data;
  await_line(start_unready(data.path(), variables), "certificate verify failed");
}

TEST_CASE("SIGHUP takes up the links' new certificate, unless anything else is wrong") {
  const authority first;
  const authority second;
  const endpoint listener = unused_endpoint();
  const std::string file = first.file("node.toml");
  const auto configure = [&](const authority& issuer, const std::string& rest) {
    std::ofstream{file} << fmt::format("[peers]\nca = '{}'\ncertificate = '{}'\nkey = '{}'\n{}",
                                       issuer.file("ca.pem"), issuer.file("127.0.0.1.pem"),
                                       issuer.file("127.0.0.1.key"), rest);
  };
  const auto is_certified_by = [&](const authority& issuer) {
    return run_to_end({"sh", "-c", R"(openssl s_client -connect "$0" -CAfile "$1" </dev/null)",
                       to_text(listener), issuer.file("ca.pem")})
               .output.find("Verification: OK") != std::string::npos;
  };
  configure(first, "");
  const served_node node{{"HOLDFAST_CONFIG=" + file, "HOLDFAST_CLUSTER=" + to_text(listener)}};

  configure(second, fmt::format("[tls]\ncertificate = '{}'\nkey = '{}'\n", first.file("127.0.0.1.pem"),
                                first.file("127.0.0.1.key")));
  node.process->signal(SIGHUP);
  await_line(*node.process, "turning TLS on or off needs a restart");
  CHECK(is_certified_by(first));

  configure(second, "");
  node.process->signal(SIGHUP);
  await_line(*node.process, "reloaded");
  CHECK(is_certified_by(second));
  CHECK_FALSE(is_certified_by(first));
}

TEST_CASE("a caller of another version or ledger is refused, and both ends learn why") {
  const endpoint listener = unused_endpoint();
  const served_node node{{"HOLDFAST_CLUSTER=" + to_text(listener)}};
  const auto greet = [&](std::string line) {
    line.resize(256, ' ');
    return round_trip(listener, line);
  };
  const auto [greeting, cause] = GENERATE(table<std::string, std::string>({
      {"HOLDFAST 7 9 2 1 x", "no protocol version in common: 2 to 2 here, 7 to 9 there"},
      {"HOLDFAST 1 1 2 1 x",
       "no protocol version in common: 2 to 2 here, 1 to 1 there; these releases cannot"},
      {"HOLDFAST 1 9 2 1 x", "it is a node of another ledger"},
      {"GET / HTTP/1.1\r\n\r\n", "it did not greet as a Holdfast node does"},
  }));
  CHECK_THAT(greet(greeting), Catch::StartsWith("REFUSED " + cause));
  await_line(*node.process, "refused a link from 127.0.0.1: " + cause);
  CHECK(node.say("HF.ADJUST po A 1") == "1");
}

TEST_CASE("a node does not start with links that would be open to strangers") {
  const authority own;
  const cli::temporary_folder data;
  const auto start = [&](std::vector<std::string> variables, const std::string& listener = "127.0.0.1:0") {
    variables.push_back("HOLDFAST_CLUSTER=" + listener);
    start_unready(data.path(), variables);
  };
  const auto with = [&](const std::string& variable) {
    std::vector<std::string> variables = own.variables(own);
    variables.insert(variables.begin(), variable);
    return variables;
  };
  CHECK_THROWS_WITH(start({}, "0.0.0.0:0"), Contains("beyond loopback, links need mutual TLS"));
  CHECK_THROWS_WITH(start({"HOLDFAST_PEERS_CA=" + own.file("ca.pem")}),
                    Contains("needs peers.certificate too"));
  CHECK_THROWS_WITH(start(with("HOLDFAST_PEERS_CA=" + own.file("missing.pem"))),
                    Contains("missing.pem as peers.ca"));
  CHECK_THROWS_WITH(start(with("HOLDFAST_PEERS_KEY=" + own.file("ca.key"))), Contains("peers.key"));
  const authority elsewhere{"127.0.0.9"};
  CHECK_THROWS_WITH(start(elsewhere.variables(own)), Contains("is not for 127.0.0.1"));
  CHECK(std::filesystem::is_empty(data.path()));
}

}  // namespace
}  // namespace holdfast::testing
