#include "holdfast/cli/showcase.hpp"

#include <array>
#include <cmath>
#include <map>
#include <random>
#include <thread>

#include <fmt/core.h>

#include "holdfast/base/time.hpp"
#include "holdfast/cli/interruption.hpp"
#include "holdfast/cli/resp_client.hpp"

namespace holdfast::cli {
namespace {

constexpr std::chrono::milliseconds tick{100};
constexpr std::int64_t ticks_per_delivery = 300;
constexpr std::int64_t ticks_to_pay = 30;
constexpr std::int64_t ticks_to_ship = 150;

/// The first is the hot one.
constexpr std::array showcase_skus{"HEADPHONES", "HOODIE-M", "HOODIE-L", "KETTLE", "TEAPOT"};
/// A channel has as many entries as its share of the buyers.
constexpr std::array showcase_channels{"web", "web", "web", "app", "app", "marketplace"};

std::string from_now(std::chrono::hours span) {
  return format_time(std::chrono::floor<std::chrono::hours>(std::chrono::system_clock::now()) + span);
}

/// Gives each page of the console something to show, and a few things that need attention.
void furnish(http_client& shop) {
  using namespace std::chrono_literals;
  const auto put = [&](const std::string& path, const std::string& body) {
    shop.require("PUT", "/v1/" + path, body);
  };
  const auto post = [&](const std::string& path, const std::string& body) {
    shop.require("POST", "/v1/" + path, body);
  };
  put("warehouses/main", "{}");
  put("warehouses/store-leeds", R"({"channels":["store"],"priority":1})");
  put("warehouses/returns-desk", R"({"sells":false})");
  for (const char* sku : showcase_skus)
    post("stock/counts", fmt::format(R"({{"id":"stocktake","sku":"{}","on_hand":40}})", sku));
  put("kits/TEA-SET", R"({"components":[{"sku":"TEAPOT","quantity":1},{"sku":"MUG","quantity":2}]})");
  put("sales/headphone-drop",
      fmt::format(R"({{"sku":"HEADPHONES","per_customer":2,"opens_at":"{}","closes_at":"{}"}})",
                  from_now(-1h), from_now(24h * 7)));
  put("sales/hoodie-week", R"({"skus":["HOODIE-M","HOODIE-L"],"per_customer":3})");
  put("sales/sneaker-restock",
      fmt::format(R"({{"sku":"SNEAKER","per_customer":1,"opens_at":"{}","closes_at":"{}"}})", from_now(48h),
                  from_now(52h)));

  post("stock/policies", R"({"id":"reorder-point","sku":"MUG","safety":2,"low_at":10})");
  post("stock/deliveries",
       fmt::format(R"({{"id":"PO-2207","sku":"MUG","delivery":"PO-2207","quantity":120,"expected_at":"{}"}})",
                   from_now(-50h)));
  post("stock/deliveries",
       fmt::format(
           R"({{"id":"PO-2231","sku":"SNEAKER","delivery":"PO-2231","quantity":500,"expected_at":"{}"}})",
           from_now(40h)));
  post("reservations/SO-1001/return",
       R"({"id":"RMA-31","warehouse":"returns-desk","lines":[{"sku":"MUG","quantity":1}]})");

  // The store sells its three desks, and then finds only two.
  post("stock/adjustments", R"({"id":"PO-2190","sku":"DESK","delta":12})");
  post("stock/transfers", R"({"id":"TR-88","sku":"DESK","from":"main","to":"store-leeds","quantity":3})");
  for (const int number : {3001, 3002, 3003}) {
    post("reservations", fmt::format(R"({{"id":"SO-{0}","state":"paid","channel":"store","customer":"C-{0}",)"
                                     R"("lines":[{{"sku":"DESK","quantity":1,"warehouse":"store-leeds"}}]}})",
                                     number));
  }
  post("stock/counts", R"({"id":"shelf-check","sku":"DESK","warehouse":"store-leeds","on_hand":2})");
}

/// Buyers come in waves, and want more of the hot SKU than each delivery brings. Most pay; the rest let
/// their holds expire. A few of those who find it sold out will wait.
class busy_shop {
public:
  busy_shop(http_client& shop, const endpoint& resp_listener) : shop_(shop), listener_(resp_listener) {}

  void run_one_tick() {
    if (now_ % ticks_per_delivery == 0) deliver();
    const auto buyers = static_cast<int>(25 + 15 * std::sin(static_cast<double>(now_) / 40));
    for (int count = 0; count < buyers; ++count) buy();
    while (!later_.empty() && later_.begin()->first <= now_) send(later_.extract(later_.begin()).mapped());

    for (const std::string& id : std::exchange(sent_, {})) {
      const std::string state = listener_.receive();
      if (state == "cart" && random_() % 2 > 0) later_.emplace(now_ + ticks_to_pay, words{"HF.ORDER", id});
      if (state == "ordered" && random_() % 4 > 0) later_.emplace(now_ + ticks_to_pay, words{"HF.PAY", id});
      if (state == "paid") later_.emplace(now_ + ticks_to_ship, words{"HF.SHIP", id});
    }
    ++now_;
  }

private:
  using words = std::vector<std::string>;

  void deliver() {
    for (const char* sku : showcase_skus) {
      shop_.require("POST", "/v1/stock/adjustments",
                    fmt::format(R"({{"id":"delivery-{}","sku":"{}","delta":{}}})", now_, sku,
                                sku == showcase_skus.front() ? 3'000 : 350));
    }
    // Waiters have the first claim on a delivery, and may leave too little for the quotas.
    static_cast<void>(
        shop_.call("POST", "/v1/stock/policies",
                   fmt::format(R"({{"id":"quotas-{}","sku":"{}","safety":100,"buckets":4,)"
                               R"("quotas":{{"app":{{"units":900}},"web":{{"units":1200,"keep":600}}}}}})",
                               now_, showcase_skus.front())));
  }

  void buy() {
    const char* sku = showcase_skus.at(random_() % 4 > 0 ? 0 : 1 + random_() % (showcase_skus.size() - 1));
    words request{"HF.RESERVE", fmt::format("SO-{}", ++last_order_),
                  "CHANNEL",    showcase_channels.at(random_() % showcase_channels.size()),
                  "CUSTOMER",   fmt::format("C-{}", 10'000 + (random_() % 90'000)),
                  "TTL",        "12000",
                  "LINES",      sku,
                  "1"};
    if (random_() % 8 == 0) request.insert(request.begin() + 2, "CART");
    if (random_() % 10 == 0) request.insert(request.begin() + 2, {"WAIT", "20000"});
    send(request);
  }

  void send(const words& request) {
    listener_.send(request);
    sent_.push_back(request.at(1));
  }

  http_client& shop_;
  resp_client listener_;
  std::minstd_rand random_;
  std::int64_t now_ = 0;
  std::int64_t last_order_ = 10'000;
  std::multimap<std::int64_t, words> later_;
  /// The ids whose answers are awaited.
  std::vector<std::string> sent_;
};

}  // namespace

void run_showcase(http_client& shop, const endpoint& resp_listener) {
  furnish(shop);
  for (busy_shop busy{shop, resp_listener}; !interruption::has_come(); std::this_thread::sleep_for(tick))
    busy.run_one_tick();
}

}  // namespace holdfast::cli
