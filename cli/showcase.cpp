#include "holdfast/cli/showcase.hpp"

#include <array>
#include <cmath>
#include <map>
#include <random>
#include <thread>

#include <fmt/core.h>

#include "holdfast/cli/interruption.hpp"
#include "holdfast/cli/resp_client.hpp"

namespace holdfast::cli {
namespace {

constexpr std::chrono::milliseconds tick{100};
constexpr std::int64_t ticks_per_delivery = 300;
constexpr std::int64_t ticks_to_pay = 30;
constexpr std::int64_t ticks_to_ship = 150;

/// The first is the hot one.
constexpr std::array showcase_skus{"HEADPHONES", "HOODIE", "KETTLE", "LAMP", "TEAPOT"};
constexpr std::array showcase_channels{"app", "marketplace", "web"};

/// Buyers come in waves, and want more of the hot SKU than each delivery brings. Most pay; the rest let
/// their holds expire.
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
    shop_.require("POST", "/v1/stock/policies",
                  fmt::format(R"({{"id":"quotas-{}","sku":"{}","safety":100,"buckets":4,)"
                              R"("quotas":{{"app":{{"units":900}},"web":{{"units":1200,"keep":600}}}}}})",
                              now_, showcase_skus.front()));
  }

  void buy() {
    const char* sku = showcase_skus.at(random_() % 4 > 0 ? 0 : 1 + random_() % (showcase_skus.size() - 1));
    words request{"HF.RESERVE", fmt::format("SO-{}", ++last_order_),
                  "CHANNEL",    showcase_channels.at(random_() % showcase_channels.size()),
                  "TTL",        "12000",
                  "LINES",      sku,
                  "1"};
    if (random_() % 8 == 0) request.insert(request.begin() + 2, "CART");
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
  for (busy_shop busy{shop, resp_listener}; !interruption::has_come(); std::this_thread::sleep_for(tick))
    busy.run_one_tick();
}

}  // namespace holdfast::cli
