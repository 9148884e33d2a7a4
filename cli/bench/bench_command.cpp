#include "holdfast/cli/bench/bench_command.hpp"

#include <CLI/CLI.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "holdfast/cli/bench/run.hpp"
#include "holdfast/cli/subcommands.hpp"
#include "holdfast/domain/limits.hpp"

namespace holdfast::cli {
namespace {

void print_figures(const boost::json::object& figures) {
  const auto count = [&](const char* name) { return grouped(figures.at(name).as_int64()); };
  fmt::print(
      "{} orders in {:.2f} s: {} a second.\n{} sold, {} told \"sold out\"; {} requests, {} retries.\nLatency "
      "in ms:",
      count("orders"), figures.at("seconds").as_double(), count("orders_per_second"), count("sold"),
      count("sold_out"), count("requests"), count("retries"));
  for (const auto& each : figures.at("latency_ms").as_object())
    fmt::print("  {} {:.2f}", each.key_c_str(), each.value().as_double());
  if (const auto* expiry = figures.if_contains("expiry_seconds")) {
    fmt::print("\nThe holds that fell due together were all on sale again after {:.2f} s.",
               expiry->as_double());
  }
  fmt::print("\nThe books agree with the answers.\n");
}

}  // namespace

void add_bench(CLI::App& program) {
  const auto options = std::make_shared<bench::bench_options>();
  const auto up_to = [](std::int64_t most) { return CLI::Range(std::int64_t{1}, most); };
  CLI::App* bench = program.add_subcommand("bench", "Put a node under load, and check the books");
  bench->option_defaults()->always_capture_default();
  bench->add_option("--door", options->listener, "Which listener to use")
      ->check(CLI::IsMember({"resp", "http"}));
  CLI::Option* url =
      bench->add_option("--url", options->urls, "A running node's HTTP listener (default: a throw-away node)")
          ->default_str("");
  bench
      ->add_option_function<std::vector<std::string>>(
          "--resp",
          [options](const std::vector<std::string>& listeners) {
            for (const std::string& text : listeners) {
              const std::optional<endpoint> listener = parse_endpoint(text);
              if (!listener) throw CLI::ValidationError{"--resp", "must be HOST:PORT"};
              options->resp_listeners.push_back(*listener);
            }
          },
          "Its Redis-protocol listener")
      ->needs(url);
  bench->add_option("--choice", options->choice, "How buyers choose among the SKUs")
      ->check(CLI::IsMember({"hot", "zipf", "uniform"}));
  bench->add_option("--skus", options->skus, "How many, with zipf or uniform (default: 100,000)")
      ->check(up_to(10'000'000));
  bench->add_option("--units", options->stock, "The stock of each")->check(up_to(quantity_max));
  CLI::Option* orders = bench->add_option("--orders", options->orders, "How many want one unit each")
                            ->check(up_to(100'000'000));
  bench->add_flag("--lifecycle", options->is_lifecycle,
                  "Take each order from cart to shipment, in four requests");
  bench
      ->add_option("--due-together", options->due_together,
                   "Make so many holds end at once, and sell until they are back")
      ->check(up_to(4'000'000))
      ->excludes(orders)
      ->default_str("");
  bench->add_option("--connections", options->connections, "Spread over the listeners")->check(up_to(1'000));
  bench
      ->add_option("--pipeline", options->pipeline,
                   "Requests in flight on each (default: 64, or 1 over HTTP)")
      ->check(up_to(256));
  bench->add_option("--rate", options->rate, "Orders a second (default: as fast as they are answered)")
      ->check(CLI::Range(1.0, 1e8));
  const CLI::Option* as_json = bench->add_flag("--json")->description("Print one JSON object");
  bench->footer(
      "A running node keeps the run's SKUs and orders for ever. Its key is taken from HOLDFAST_KEY.");
  bench->callback([options, as_json] {
    if (options->skus > 1 && options->choice == "hot")
      throw CLI::ValidationError{"--skus", "needs --choice zipf or uniform"};
    const boost::json::object figures = bench::run_bench(*options);
    as_json->count() > 0 ? fmt::print("{}\n", boost::json::serialize(figures)) : print_figures(figures);
  });
}

}  // namespace holdfast::cli
