#include <fmt/format.h>

#include "holdfast/cli/bench/loads.hpp"
#include "holdfast/cli/interruption.hpp"
#include "holdfast/cli/sheets/patient_client.hpp"

namespace holdfast::bench {
namespace {

constexpr std::int64_t changes_by_default = 10'000;
constexpr std::int64_t skus_per_cart = 3;
constexpr std::int64_t pages_by_default = 50'000;
constexpr std::int64_t listed_skus_by_default = 10'000;

class changing_cart {
public:
  explicit changing_cart(const rig& on)
      : on_(on),
        node_(on.url()),
        goods_(stock_up(skus_per_cart, stock_by_default, on.pace_on("http"))),
        target_(fmt::format("/v1/reservations/{:016x}", fresh_seed())) {}

  /// Returns what one of these changes cost.
  boost::json::object change(std::int64_t times) {
    const std::optional<std::int64_t> bytes_before = on_.ledger_bytes();
    std::vector<float> latencies;
    latencies.reserve(static_cast<std::size_t>(times));
    for (std::int64_t count = 0; count < times; ++count) latencies.push_back(time_ms([&] { change_once(); }));
    boost::json::object cost{{"changes", times}, {"latency_ms", percentiles_of(std::move(latencies))}};
    if (bytes_before) cost["ledger_bytes"] = (on_.ledger_bytes().value() - *bytes_before) / times;
    return cost;
  }

  void check_books() {
    for (std::int64_t sku = 0; sku < skus_per_cart; ++sku) {
      if (node_.ask("GET", "/v1/stock?sku=" + goods_.sku_of({.sku = sku})).at("cart") != quantity_of(sku)) {
        throw std::runtime_error{
            "the books are off: the stock in carts is not what the last change asked for"};
      }
    }
  }

private:
  /// One line grows or shrinks at each change.
  [[nodiscard]] units quantity_of(std::int64_t sku) const { return sku == 0 ? 1 + revision_ % 2 : 1; }

  void change_once() {
    cli::interruption::check();
    ++revision_;
    std::string lines;
    for (std::int64_t sku = 0; sku < skus_per_cart; ++sku) {
      lines += fmt::format(R"({}{{"sku":"{}","quantity":{}}})", sku == 0 ? "" : ",",
                           goods_.sku_of({.sku = sku}), quantity_of(sku));
    }
    static_cast<void>(
        node_.ask("PUT", target_, fmt::format(R"({{"revision":{},"lines":[{}]}})", revision_, lines)));
  }

  const rig& on_;
  sheets::patient_client node_;
  workload goods_;
  std::string target_;
  std::int64_t revision_ = 0;
};

}  // namespace

boost::json::object measure_cart(const rig& on) {
  const std::int64_t changes = std::max<std::int64_t>(on.options.count.value_or(changes_by_default), 3);
  const std::int64_t tenth = std::max<std::int64_t>(changes / 10, 1);
  changing_cart cart{on};
  boost::json::object figures{{"changes", changes}};
  figures["first"] = cart.change(tenth);
  cart.change(changes - 2 * tenth);
  figures["last"] = cart.change(tenth);
  cart.check_books();
  return figures;
}

boost::json::object measure_availability(const rig& on) {
  pace how = on.pace_on("http");
  workload load = stock_up(std::max(on.options.skus.value_or(listed_skus_by_default), skus_per_page),
                           on.options.stock.value_or(stock_by_default), how);
  load.first_step = step::read_page;
  load.tasks = on.options.count.value_or(pages_by_default);
  load.is_zipf = on.options.choice == "zipf";
  how.rate = on.options.rate;
  const tally counted = drive(load, how);

  const boost::json::value page =
      sheets::patient_client{on.url()}.ask("GET", "/v1/availability?sku=" + load.sku_of({}));
  if (page.at_pointer("/items/0/sellable") != load.quantity)
    throw std::runtime_error{"the books are off: what is sellable is not what was received"};
  return {{"pages", counted.done},
          {"retries", counted.retries},
          {"seconds", counted.took.count()},
          {"pages_per_second",
           static_cast<std::int64_t>(static_cast<double>(counted.done) / counted.took.count())},
          {"latency_ms", percentiles_of(counted.latencies)}};
}

}  // namespace holdfast::bench
