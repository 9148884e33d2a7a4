#include "holdfast/cli/bench/run.hpp"

#include <algorithm>
#include <csignal>
#include <future>
#include <thread>

#include <boost/url/parse.hpp>

#include "holdfast/cli/bench/driver.hpp"
#include "holdfast/cli/interruption.hpp"
#include "holdfast/cli/node_process.hpp"
#include "holdfast/cli/paging.hpp"
#include "holdfast/persistence/data_folder.hpp"
#include "holdfast/persistence/sqlite/ledger_file.hpp"

namespace holdfast::bench {
namespace {

using moment = std::chrono::steady_clock::time_point;

constexpr std::int64_t catalogue_by_default = 100'000;

endpoint listener_at(const std::string& url) {
  const auto parsed = boost::urls::parse_uri(url);
  if (!parsed || parsed->scheme() != "http" || parsed->port_number() == 0)
    throw std::runtime_error{fmt::format("--url must be http://HOST:PORT, not {:?}", url)};
  return {parsed->host_address(), parsed->port_number()};
}

pace pace_of(const bench_options& options) {
  const std::string key = cli::client_login::from_environment().key;
  if (options.listener == "resp") {
    if (options.resp_listeners.empty())
      throw std::runtime_error{"with --url, also give --resp, or --door http"};
    return {options.resp_listeners, [key] { return make_resp_dialect(key); }, options.connections,
            options.pipeline.value_or(64)};
  }
  pace how{{}, [key] { return make_http_dialect(key); }, options.connections, options.pipeline.value_or(1)};
  for (const std::string& url : options.urls) how.listeners.push_back(listener_at(url));
  return how;
}

/// Receives `quantity` of each of the SKUs, and returns the workload that orders them.
workload stock_up(std::int64_t skus, units quantity, const pace& how) {
  workload load{fmt::format("b{:06x}-", std::random_device{}() % 0x1000000),
                step::receive,
                skus,
                skus,
                false,
                quantity};
  static_cast<void>(drive(load, how));
  load.first_step = step::reserve;
  return load;
}

void check_books(const std::string& url, const workload& load, std::int64_t sold) {
  units left_shelf = 0;
  units left_sale = 0;
  sheets::patient_client node{url};
  cli::read_pages(node, fmt::format("/v1/stock?limit={}&search={}", page_size_max, load.prefix), "after",
                  [&](const boost::json::object& page) {
                    // Differences, since the stock itself may be too large to sum.
                    for (const boost::json::value& stock : page.at("items").as_array()) {
                      left_shelf += load.quantity - stock.at("on_hand").as_int64();
                      left_sale += load.quantity - stock.at("available").as_int64();
                    }
                    return true;
                  });
  const units shipped = load.first_step == step::put_in_cart ? sold : 0;
  if (left_sale == sold && left_shelf == shipped) return;
  throw std::runtime_error{
      fmt::format("the books are off: {} orders were confirmed, but the ledger has {} sold and {} shipped",
                  sold, left_sale, left_shelf)};
}

/// Makes holds that all fall due at one moment, and returns a second before it.
workload prepare_wave(std::int64_t holds, const pace& how) {
  workload wave = stock_up(1, holds, how);
  wave.tasks = holds;
  // Time enough on a machine that takes 40,000 a second.
  wave.due_at = moment::clock::now() + std::chrono::seconds{2} + millis{holds / 40};
  static_cast<void>(drive(wave, how));
  if (moment::clock::now() > wave.due_at)
    throw std::runtime_error{"the holds fell due before they were all made"};
  cli::wait_until(
      [&] {
        return cli::interruption::has_come() || moment::clock::now() + std::chrono::seconds{1} >= wave.due_at;
      },
      "the holds fall due");
  return wave;
}

/// How long after their deadline the last of the holds was on sale again.
double time_wave(const std::string& url, const workload& wave, const std::stop_token& stop) {
  sheets::patient_client node{url};
  while (!stop.stop_requested() &&
         node.ask("GET", "/v1/stock?sku=" + wave.sku_of({})).at("available") != wave.quantity)
    std::this_thread::sleep_for(millis{20});
  return std::chrono::duration<double>{moment::clock::now() - wave.due_at.value()}.count();
}

boost::json::object figures_of(tally& counted) {
  std::ranges::sort(counted.latencies);
  const auto percentile = [&](double share) {
    return counted.latencies.at(
        static_cast<std::size_t>(share * static_cast<double>(counted.latencies.size() - 1)));
  };
  const std::int64_t orders = counted.done + counted.sold_out;
  return {
      {"orders", orders},
      {"sold", counted.done},
      {"sold_out", counted.sold_out},
      {"requests", std::ssize(counted.latencies)},
      {"retries", counted.retries},
      {"seconds", counted.took.count()},
      {"orders_per_second", static_cast<std::int64_t>(static_cast<double>(orders) / counted.took.count())},
      {"latency_ms", boost::json::object{{"p50", percentile(0.5)},
                                         {"p90", percentile(0.9)},
                                         {"p99", percentile(0.99)},
                                         {"p999", percentile(0.999)},
                                         {"max", percentile(1)}}}};
}

boost::json::object measure(const bench_options& options) {
  const std::string& url = options.urls.front();
  pace how = pace_of(options);
  workload load =
      stock_up(options.choice == "hot" ? 1 : options.skus.value_or(catalogue_by_default), options.stock, how);
  load.tasks = options.orders;
  load.is_zipf = options.choice == "zipf";
  if (options.is_lifecycle) load.first_step = step::put_in_cart;

  std::future<double> expiry;
  std::jthread watcher;
  if (options.due_together > 0) {
    std::packaged_task<double(std::stop_token)> watch{
        std::bind_front(time_wave, url, prepare_wave(options.due_together, how))};
    expiry = watch.get_future();
    watcher = std::jthread{std::move(watch)};
    load.tasks = std::numeric_limits<std::int64_t>::max();
    how.has_had_enough = [&, is_first = true]() mutable {
      return !std::exchange(is_first, false) && expiry.wait_for(millis{}) == std::future_status::ready;
    };
  }
  how.rate = options.rate;
  tally counted = drive(load, how);
  check_books(url, load, counted.done);
  boost::json::object figures = figures_of(counted);
  if (expiry.valid()) figures["expiry_seconds"] = expiry.get();
  return figures;
}

}  // namespace

boost::json::object run_bench(bench_options options) {
  cli::interruption::watch();
  if (!options.urls.empty()) return measure(options);

  const cli::temporary_folder folder;
  cli::node_process node{std::filesystem::read_symlink("/proc/self/exe"),
                         {"--data", folder.path(), "--http", "127.0.0.1:0", "--resp", "127.0.0.1:0"}};
  options.urls = {"http://" + to_text(node.http)};
  options.resp_listeners = {node.resp};
  boost::json::object figures = measure(options);
  node.signal(SIGTERM);
  if (node.wait() != 0) throw std::runtime_error{"the node ended badly: " + node.output()};
  const std::vector<std::string> faults = sqlite::audit(data_folder::ledger_in(folder.path())).faults;
  if (!faults.empty()) throw std::runtime_error{"the books are off: " + faults.front()};
  return figures;
}

}  // namespace holdfast::bench
