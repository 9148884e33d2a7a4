#include "holdfast/cli/bench/bench_command.hpp"

#include <CLI/CLI.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "holdfast/cli/bench/run.hpp"
#include "holdfast/cli/bench/workload.hpp"
#include "holdfast/cli/json_text.hpp"
#include "holdfast/cli/subcommands.hpp"
#include "holdfast/domain/limits.hpp"

namespace holdfast::cli {
namespace {

/// Ordering a cart is one commit, and the run does that for each of these.
constexpr units waited_for_units_max = 100'000;

std::string latency_text(const boost::json::value& percentiles) {
  std::string text;
  for (const auto& each : percentiles.as_object())
    text += fmt::format("  {} {:.2f}", each.key_c_str(), each.value().as_double());
  return text;
}

void print_order_figures(const boost::json::value& figures) {
  const auto count = [&](const char* name) { return field_text(figures, name); };
  fmt::print("{} orders in {:.2f} s: {} a second.\n{} sold, {} told \"sold out\"; {} requests, {} retries.\n",
             count("orders"), figures.at("seconds").as_double(), count("orders_per_second"), count("sold"),
             count("sold_out"), count("requests"), count("retries"));
  fmt::print("Latency in ms:{}\n", latency_text(figures.at("latency_ms")));
  if (const auto* expiry = figures.as_object().if_contains("expiry_seconds")) {
    fmt::print("The holds that fell due together were all on sale again after {:.2f} s.\n",
               expiry->as_double());
  }
}

void print_wait_list_figures(const boost::json::value& figures) {
  fmt::print("{} buyers joined the wait-list in {:.2f} s: {} a second, with {} retries.\n",
             field_text(figures, "waiting"), figures.at("seconds").as_double(),
             field_text(figures, "orders_per_second"), field_text(figures, "retries"));
  fmt::print("Latency in ms:{}\n", latency_text(figures.at("latency_ms")));
  if (figures.as_object().contains("memory_growth_mb"))
    fmt::print("The node's memory grew by {} MB.\n", field_text(figures, "memory_growth_mb"));
  fmt::print("Reading a place, in ms:{}\n", latency_text(figures.at("place_ms")));
  fmt::print("The holds fell due together, and the first {} in line had the units after {:.0f} ms.\n",
             field_text(figures, "handed_on"), figures.at("hand_on_ms").as_double());
  fmt::print("A read of the stock showed that after {:.0f} ms.\n", figures.at("seen_ms").as_double());
}

void print_cart_figures(const boost::json::value& figures) {
  fmt::print("One cart was changed {} times.\n", field_text(figures, "changes"));
  for (const char* part : {"first", "last"}) {
    const boost::json::value& cost = figures.at(part);
    fmt::print("The {} {}, in ms:{}\n", part, field_text(cost, "changes"),
               latency_text(cost.at("latency_ms")));
    if (cost.as_object().contains("ledger_bytes"))
      fmt::print("  Each added {} bytes to the ledger.\n", field_text(cost, "ledger_bytes"));
  }
}

void print_availability_figures(const boost::json::value& figures) {
  fmt::print("{} pages of {} SKUs in {:.2f} s: {} a second, with {} retries.\nLatency in ms:{}\n",
             field_text(figures, "pages"), bench::skus_per_page, figures.at("seconds").as_double(),
             field_text(figures, "pages_per_second"), field_text(figures, "retries"),
             latency_text(figures.at("latency_ms")));
}

void print_load_figures(const std::string& load, const boost::json::value& figures) {
  if (load == "orders") print_order_figures(figures);
  if (load == "wait-list") print_wait_list_figures(figures);
  if (load == "cart") print_cart_figures(figures);
  if (load == "availability") print_availability_figures(figures);
  fmt::print("The books agree with the answers.\n");
}

void check_flags_fit(const bench::bench_options& options) {
  if (options.load != "orders" && (options.is_lifecycle || options.due_together > 0))
    throw CLI::ValidationError{"--load", "must be orders with --lifecycle or --due-together"};
  if (options.load != "wait-list" && options.due_in_ms)
    throw CLI::ValidationError{"--due-in", "needs --load wait-list"};
  if (options.load == "wait-list" && options.stock > waited_for_units_max) {
    throw CLI::ValidationError{"--units",
                               "must be at most " + grouped(waited_for_units_max) + " with a wait-list"};
  }
  const bool has_catalogue =
      options.load == "availability" || (options.load == "orders" && options.choice != "hot");
  if (options.skus > 1 && !has_catalogue)
    throw CLI::ValidationError{"--skus", "needs --choice zipf or uniform, or --load availability"};
}

}  // namespace

void add_bench(CLI::App& program) {
  const auto options = std::make_shared<bench::bench_options>();
  const auto up_to = [](std::int64_t most) { return CLI::Range(std::int64_t{1}, most); };
  CLI::App* bench = program.add_subcommand("bench", "Put a node under load, and check the books");
  bench->option_defaults()->always_capture_default();
  bench->add_option("--load", options->load, "What to measure")
      ->check(CLI::IsMember({"orders", "wait-list", "cart", "availability"}));
  bench->add_option("--door", options->listener, "Which listener to use; a cart and availability need HTTP")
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
  bench
      ->add_option("--skus", options->skus,
                   "How many, with zipf or uniform (default: 100,000) or availability (10,000)")
      ->check(up_to(10'000'000));
  bench
      ->add_option("--units", options->stock,
                   "The stock of each (default: a billion, or 500 with a wait-list)")
      ->check(up_to(quantity_max));
  CLI::Option* orders = bench
                            ->add_option("--orders,--count", options->count,
                                         "How many orders (default: 500,000), waiters (a million), changes "
                                         "of the cart (10,000) or pages (50,000)")
                            ->check(up_to(100'000'000));
  bench->add_flag("--lifecycle", options->is_lifecycle,
                  "Take each order from cart to shipment, in four requests");
  bench
      ->add_option("--due-together", options->due_together,
                   "Make so many holds end at once, and sell until they are back")
      ->check(up_to(4'000'000))
      ->excludes(orders)
      ->default_str("");
  bench
      ->add_option(
          "--due-in", options->due_in_ms,
          "Announce the deadline of a wait-list's holds at least this long ahead, to kill a node meanwhile")
      ->type_name("MS")
      ->check(up_to(3'600'000));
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
    check_flags_fit(*options);
    const boost::json::object figures = bench::run_bench(*options);
    as_json->count() > 0 ? fmt::print("{}\n", boost::json::serialize(figures))
                         : print_load_figures(options->load, figures);
  });
}

}  // namespace holdfast::cli
