#pragma once

#include <deque>

#include "holdfast/cli/patient_buyers.hpp"
#include "support/postgres_server.hpp"
#include "support/served_node.hpp"

namespace holdfast::testing {

/// Real nodes on a real PostgreSQL, and a sale that goes on until the test ends it.
class served_cluster {
public:
  /// The first is "a", the next "b". Returns once it has its share of the partitions.
  served_node& add_node(std::vector<std::string> variables = {});
  void add_nodes(int count);

  /// The settings of a node of this cluster, as variables.
  [[nodiscard]] std::vector<std::string> variables_for(const std::string& name) const;

  /// A figure of `GET /v1/cluster` for each live node, as `witness` has it.
  [[nodiscard]] static std::map<std::string, std::int64_t> live(const served_node& witness,
                                                                const char* figure);
  static void await_workers(const served_node& witness, std::int64_t count);

  /// On all nodes that are there now.
  void start_sale();
  void await_more_sales();

  /// Checks that the ledger has exactly the orders that were confirmed, and that the rest can be sold.
  void end_sale(const postgres_server& holder);

  postgres_server server;
  std::string ledger_url = server.url();
  std::deque<served_node> nodes;

private:
  std::optional<cli::patient_buyers> buyers_;
};

}  // namespace holdfast::testing
