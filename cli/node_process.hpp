#pragma once

#include "holdfast/cli/child_process.hpp"
#include "holdfast/config/endpoint.hpp"

namespace holdfast::cli {

/// `holdfast serve` as a process of its own.
class node_process : public child_process {
public:
  /// Returns once the listeners are open. Throws, with what the node said, if it ends first.
  node_process(const std::string& program, std::vector<std::string> flags,
               std::vector<std::string> variables = {});

  /// Where the listeners are, which with port 0 only the node knows.
  endpoint http;
  endpoint resp;
};

}  // namespace holdfast::cli
