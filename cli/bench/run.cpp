#include "holdfast/cli/bench/run.hpp"

#include <csignal>

#include "holdfast/cli/bench/loads.hpp"
#include "holdfast/cli/interruption.hpp"
#include "holdfast/cli/node_process.hpp"
#include "holdfast/persistence/data_folder.hpp"
#include "holdfast/persistence/sqlite/ledger_file.hpp"

namespace holdfast::bench {
namespace {

boost::json::object measure(const rig& on) {
  if (on.options.load == "wait-list") return measure_wait_list(on);
  if (on.options.load == "cart") return measure_cart(on);
  if (on.options.load == "availability") return measure_availability(on);
  return measure_orders(on);
}

}  // namespace

boost::json::object run_bench(bench_options options) {
  cli::interruption::watch();
  if (!options.urls.empty()) return measure({options});

  const cli::temporary_folder folder;
  cli::node_process node{std::filesystem::read_symlink("/proc/self/exe"),
                         {"--data", folder.path(), "--http", "127.0.0.1:0", "--resp", "127.0.0.1:0"}};
  options.urls = {"http://" + to_text(node.http)};
  options.resp_listeners = {node.resp};
  boost::json::object figures = measure({options, node.id(), data_folder::ledger_in(folder.path())});
  node.signal(SIGTERM);
  if (node.wait() != 0) throw std::runtime_error{"the node ended badly: " + node.output()};
  const std::vector<std::string> faults = sqlite::audit(data_folder::ledger_in(folder.path())).faults;
  if (!faults.empty()) throw std::runtime_error{"the books are off: " + faults.front()};
  return figures;
}

}  // namespace holdfast::bench
