#pragma once

#include <optional>
#include <string>
#include <vector>

#include "holdfast/cli/http_client.hpp"
#include "holdfast/cli/node_process.hpp"
#include "holdfast/cli/resp_client.hpp"
#include "support/program.hpp"
#include "support/vocabulary.hpp"

namespace holdfast::testing {

/// `holdfast serve` as a real process, on loopback ports that the system chooses.
class served_node {
public:
  /// `variables` are NAME=VALUE.
  explicit served_node(std::vector<std::string> variables = {});

  /// Ends it with SIGTERM, and checks that it ends well. That is where the sanitizers look for leaks.
  ~served_node();

  served_node(const served_node&) = delete;
  served_node& operator=(const served_node&) = delete;

  /// On the same ports as before.
  void start();
  void kill();
  void stop();

  cli::http_client::reply get(const std::string& target) const { return call("GET", target); }
  cli::http_client::reply post(const std::string& target, const std::string& body = "{}") const {
    return call("POST", target, body);
  }
  cli::http_client::reply call(const std::string& method, const std::string& target,
                               const std::string& body = {}) const;

  /// One command on a connection of its own. `line` is split at spaces.
  [[nodiscard]] std::string say(const std::string& line) const;

  /// The first column of the first row, read from the ledger as any SQL client would.
  [[nodiscard]] std::int64_t sql(const char* query) const;

  [[nodiscard]] std::string data() const { return folder_.path(); }
  [[nodiscard]] std::string url() const { return "http://" + to_text(http); }

  endpoint http{"127.0.0.1", 0};
  endpoint resp{"127.0.0.1", 0};
  std::optional<cli::node_process> process;

private:
  cli::temporary_folder folder_;
  std::vector<std::string> variables_;
};

/// "201 ordered" or "409 sold_out".
std::string outcome(const cli::http_client::reply& reply);

std::string text_at(const cli::http_client::reply& reply, std::string_view json_pointer);

}  // namespace holdfast::testing
