#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <deque>
#include <map>
#include <stdexcept>

#include <unistd.h>

#include "holdfast/cli/child_process.hpp"
#include "holdfast/cli/http_client.hpp"
#include "holdfast/cli/interruption.hpp"
#include "holdfast/cli/json_text.hpp"
#include "holdfast/cli/resp_client.hpp"
#include "holdfast/cli/server.hpp"
#include "holdfast/cli/showcase.hpp"
#include "holdfast/cli/subcommands.hpp"
#include "holdfast/cli/temporary_folder.hpp"

namespace holdfast::cli {
namespace {

namespace json = boost::json;

constexpr std::int64_t buyers_per_wave = 64;

void expect(bool holds, std::string_view otherwise) {
  if (!holds) throw std::runtime_error{fmt::format("the demo went wrong: {}", otherwise)};
}

/// A bar on a terminal; a line for each fifth elsewhere.
class progress {
public:
  explicit progress(std::int64_t total) : total_(total) {}

  void show(std::int64_t done, std::int64_t sold) {
    const std::int64_t step = done * steps_ / total_;
    if (std::exchange(shown_, step) == step) return;
    const std::string figures = fmt::format("{} buyers answered, {} sold", grouped(done), grouped(sold));
    if (is_terminal_) {
      fmt::print("\r  [{:<{}}] {}{}", std::string(step, '#'), steps_, figures, done == total_ ? "\n" : "");
    } else {
      fmt::print("  {}\n", figures);
    }
    std::fflush(stdout);
  }

private:
  std::int64_t total_;
  bool is_terminal_ = ::isatty(STDOUT_FILENO) != 0;
  std::int64_t steps_ = is_terminal_ ? 30 : 5;
  std::int64_t shown_ = 0;
};

/// Every connection keeps a wave of buyers in flight. Returns how often each answer came.
std::map<std::string, std::int64_t> rush(const endpoint& listener, const demo_options& options) {
  std::vector<resp_client> links;
  links.reserve(static_cast<std::size_t>(options.connections));
  for (std::int64_t count = 0; count < options.connections; ++count) links.emplace_back(listener);

  std::int64_t sent = 0;
  std::deque<std::pair<resp_client*, std::int64_t>> waves;
  const auto send_wave = [&](resp_client& link) {
    const std::int64_t size = std::min(buyers_per_wave, options.buyers - sent);
    if (size == 0) return;
    for (std::int64_t count = 0; count < size; ++count) {
      link.send({"HF.RESERVE", fmt::format("buyer-{}", ++sent), "LINES", "SNEAKER", "1"});
    }
    link.flush();
    waves.emplace_back(&link, size);
  };
  std::ranges::for_each(links, send_wave);

  std::map<std::string, std::int64_t> answers;
  progress bar{options.buyers};
  for (std::int64_t answered = 0; !waves.empty(); waves.pop_front()) {
    interruption::check();
    const auto [link, size] = waves.front();
    for (std::int64_t count = 0; count < size; ++count) ++answers[link->receive()];
    bar.show(answered += size, answers["ordered"]);
    send_wave(*link);
  }
  return answers;
}

void run_flash_sale(http_client& shop, const endpoint& listener, const demo_options& options) {
  fmt::print("\nA flash sale: {} buyers, {} units, {} connections to the Redis-protocol listener.\n",
             grouped(options.buyers), grouped(options.units), options.connections);
  shop.require("POST", "/v1/stock/adjustments",
               fmt::format(R"({{"id":"PO-1","sku":"SNEAKER","delta":{}}})", options.units));

  const auto began = std::chrono::steady_clock::now();
  std::map<std::string, std::int64_t> answers = rush(listener, options);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;

  const std::int64_t sold = answers["ordered"];
  const std::int64_t refused = answers["sold_out"];
  fmt::print("Sold {} of {}, and told {} buyers \"sold out\", in {:.2f} s: {} answers a second.\n",
             grouped(sold), grouped(options.units), grouped(refused), took.count(),
             grouped(static_cast<std::int64_t>(static_cast<double>(options.buyers) / took.count())));

  for (const auto& [text, count] : answers) {
    expect(text == "ordered" || text == "sold_out", fmt::format("{} buyers were told {}", count, text));
  }
  expect(sold == std::min(options.units, options.buyers), "the wrong number of units was sold");
  const json::value stock = shop.require("GET", "/v1/stock?sku=SNEAKER");
  expect(stock.at("ordered") == sold && stock.at("available") == options.units - sold,
         "the ledger disagrees with what the buyers were told");
}

void follow_one_order(http_client& shop) {
  fmt::print("\nOne order for 2 of 10 mugs, over HTTP:\n");
  shop.require("POST", "/v1/stock/adjustments", R"({"id":"PO-1","sku":"MUG","delta":10})");
  const auto step = [&](const std::string& target, const std::string& body, const char* state,
                        std::int64_t on_hand) {
    const json::value hold = shop.require("POST", target, body);
    const json::value stock = shop.require("GET", "/v1/stock?sku=MUG");
    fmt::print("  POST {:<31} {:<8} on hand {:>2}, available {}\n", target,
               hold.at("state").as_string().c_str(), stock.at("on_hand").as_int64(),
               stock.at("available").as_int64());
    expect(hold.at("state") == state && stock.at("on_hand") == on_hand && stock.at("available") == 8,
           "the order did not move as it should");
  };
  step("/v1/reservations", R"({"id":"SO-1001","state":"cart","lines":[{"sku":"MUG","quantity":2}]})", "cart",
       10);
  step("/v1/reservations/SO-1001/order", "{}", "ordered", 10);
  step("/v1/reservations/SO-1001/pay", "{}", "paid", 10);
  step("/v1/reservations/SO-1001/ship", "{}", "shipped", 8);
}

void show_the_wait_list(http_client& shop) {
  fmt::print("\nA wait-list for the last lamp:\n");
  shop.require("POST", "/v1/stock/adjustments", R"({"id":"PO-1","sku":"LAMP","delta":1})");
  const auto ask = [&](std::string_view id, std::string_view deed, std::string_view wait,
                       std::string_view expected) {
    const json::value told =
        shop.call("POST", "/v1/reservations",
                  fmt::format(R"({{"id":"{}","wait_ms":{},"lines":[{{"sku":"LAMP","quantity":1}}]}})", id,
                              wait))
            .body;
    std::string outcome = field_text(told, told.as_object().contains("code") ? "code" : "state");
    if (outcome == "waiting") outcome += ", place " + field_text(told, "place");
    fmt::print("  {:<30} {}\n", fmt::format("{} {}", id, deed), outcome);
    expect(outcome == expected, "the wait-list did not keep its order");
  };
  constexpr std::string_view an_hour = "3600000";
  ask("SO-2001", "orders it", "null", "ordered");
  ask("SO-2002", "will wait", an_hour, "waiting, place 1");
  ask("SO-2003", "will wait", an_hour, "waiting, place 2");
  const json::value cancelled = shop.require("POST", "/v1/reservations/SO-2001/cancel", "{}");
  fmt::print("  {:<30} {}\n", "SO-2001 is cancelled", field_text(cancelled, "state"));
  ask("SO-2004", "is new, asks at once", "null", "sold_out");
  wait_until([&] { return shop.require("GET", "/v1/reservations/SO-2002").at("state") != "waiting"; },
             "the lamp is handed on");
  ask("SO-2002", "asks again", an_hour, "ordered");
  ask("SO-2003", "asks again", an_hour, "waiting, place 1");
}

}  // namespace

int run_demo(const demo_options& options) {
  interruption::watch();
  const temporary_folder folder;
  {
    settings demo{.data = folder.path(), .http = {"127.0.0.1", 0}, .resp = {"127.0.0.1", 0}};
    // A slow disk should make the demo slow, not wrong.
    demo.limits.wait = demo.limits.stall = std::chrono::seconds{20};
    const server running{demo};
    fmt::print("Started a node in {}. Every sale is synced to its ledger before it is answered.\n",
               folder.path().string());
    http_client shop{"http://" + to_text(running.http())};
    run_flash_sale(shop, running.resp(), options);
    follow_one_order(shop);
    show_the_wait_list(shop);
    if (options.keeps_selling) {
      fmt::print("\nA sale goes on until Ctrl-C. Watch it at http://{}/\n", to_text(running.http()));
      std::fflush(stdout);
      run_showcase(shop, running.resp());
    }
  }
  fmt::print("\n");
  return run_audit({.data = folder.path()});
}

}  // namespace holdfast::cli
