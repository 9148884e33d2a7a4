#include <future>
#include <thread>

#include "holdfast/cli/bench/loads.hpp"
#include "holdfast/cli/child_process.hpp"
#include "holdfast/cli/interruption.hpp"
#include "holdfast/cli/paging.hpp"

namespace holdfast::bench {
namespace {

using moment = std::chrono::steady_clock::time_point;

constexpr std::int64_t catalogue_by_default = 100'000;
constexpr std::int64_t orders_by_default = 500'000;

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

}  // namespace

boost::json::object measure_orders(const rig& on) {
  const bench_options& options = on.options;
  const std::string& url = on.url();
  pace how = on.pace_on(options.listener);
  workload load = stock_up(options.choice == "hot" ? 1 : options.skus.value_or(catalogue_by_default),
                           options.stock.value_or(stock_by_default), how);
  load.tasks = options.count.value_or(orders_by_default);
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
  const tally counted = drive(load, how);
  check_books(url, load, counted.done);
  boost::json::object figures = figures_of(counted);
  if (expiry.valid()) figures["expiry_seconds"] = expiry.get();
  return figures;
}

}  // namespace holdfast::bench
