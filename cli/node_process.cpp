#include "holdfast/cli/node_process.hpp"

#include <regex>
#include <stdexcept>

namespace holdfast::cli {
namespace {

std::vector<std::string> serve_command(const std::string& program, std::vector<std::string> flags) {
  flags.insert(flags.begin(), {program, "serve"});
  return flags;
}

}  // namespace

node_process::node_process(const std::string& program, std::vector<std::string> flags,
                           std::vector<std::string> variables)
    : child_process(serve_command(program, std::move(flags)), std::move(variables)) {
  const std::regex announcement{R"(HTTP on (\S+), Redis protocol on (\S+)\n)"};
  wait_until(
      [&] {
        const bool was_running = is_running();
        const std::string log = output();
        if (!was_running) throw std::runtime_error{"the node did not start: " + log};
        std::smatch listeners;
        if (!std::regex_search(log, listeners, announcement)) return false;
        http = parse_endpoint(listeners.str(1)).value();
        resp = parse_endpoint(listeners.str(2)).value();
        return true;
      },
      "the node opens its listeners");
}

}  // namespace holdfast::cli
