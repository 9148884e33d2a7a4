#include "holdfast/cli/bench/rig.hpp"

#include <algorithm>
#include <fstream>

#include <boost/url/parse.hpp>
#include <unistd.h>

#include "holdfast/cli/http_client.hpp"
#include "holdfast/persistence/sqlite/ledger_file.hpp"

namespace holdfast::bench {
namespace {

endpoint listener_at(const std::string& url) {
  const auto parsed = boost::urls::parse_uri(url);
  if (!parsed || parsed->scheme() != "http" || parsed->port_number() == 0)
    throw std::runtime_error{fmt::format("--url must be http://HOST:PORT, not {:?}", url)};
  return {parsed->host_address(), parsed->port_number()};
}

}  // namespace

pace rig::pace_on(std::string_view listener) const {
  const std::string key = cli::client_login::from_environment().key;
  if (listener == "resp") {
    if (options.resp_listeners.empty())
      throw std::runtime_error{"with --url, also give --resp, or --door http"};
    return {options.resp_listeners, [key] { return make_resp_dialect(key); }, options.connections,
            options.pipeline.value_or(64)};
  }
  pace how{{}, [key] { return make_http_dialect(key); }, options.connections, options.pipeline.value_or(1)};
  for (const std::string& each : options.urls) how.listeners.push_back(listener_at(each));
  return how;
}

std::optional<std::int64_t> rig::resident_bytes() const {
  if (!process) return std::nullopt;
  std::int64_t mapped_pages = 0;
  std::int64_t resident_pages = 0;
  std::ifstream{fmt::format("/proc/{}/statm", *process)} >> mapped_pages >> resident_pages;
  return resident_pages * ::sysconf(_SC_PAGESIZE);
}

std::optional<std::int64_t> rig::ledger_bytes() const {
  if (!ledger) return std::nullopt;
  // The file's own size lags behind its log, and counts pages that are free.
  return sqlite::open_ledger(*ledger, sqlite::database::access::read)
      ->value<std::int64_t>(
          "SELECT (page_count - freelist_count) * page_size "
          "FROM pragma_page_count, pragma_freelist_count, pragma_page_size");
}

workload stock_up(std::int64_t skus, units quantity, const pace& how) {
  workload load{fmt::format("b{:06x}-", std::random_device{}() % 0x1000000),
                step::receive,
                skus,
                skus,
                false,
                quantity};
  static_cast<void>(drive(load, how));
  load.first_step = step::reserve;
  load.seed = fresh_seed();
  return load;
}

boost::json::object percentiles_of(std::vector<float> latencies) {
  std::ranges::sort(latencies);
  const auto percentile = [&](double share) {
    return latencies.at(static_cast<std::size_t>(share * static_cast<double>(latencies.size() - 1)));
  };
  return {{"p50", percentile(0.5)},
          {"p90", percentile(0.9)},
          {"p99", percentile(0.99)},
          {"p999", percentile(0.999)},
          {"max", percentile(1)}};
}

boost::json::object figures_of(const tally& counted) {
  const std::int64_t orders = counted.ended();
  return {
      {"orders", orders},
      {"sold", counted.done},
      {"sold_out", counted.sold_out},
      {"requests", std::ssize(counted.latencies)},
      {"retries", counted.retries},
      {"seconds", counted.took.count()},
      {"orders_per_second", static_cast<std::int64_t>(static_cast<double>(orders) / counted.took.count())},
      {"latency_ms", percentiles_of(counted.latencies)}};
}

float time_ms(const std::function<void()>& action) {
  const auto began = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<float, std::milli>{std::chrono::steady_clock::now() - began}.count();
}

}  // namespace holdfast::bench
