#pragma once

#include <random>

#include "support/vocabulary.hpp"

namespace holdfast::testing {

/// A seeded mix of every command that writes, on so few SKUs and ids that they keep meeting.
class random_commands {
public:
  explicit random_commands(std::uint64_t seed) : random_(seed) {}

  std::int64_t below(std::int64_t bound) { return static_cast<std::int64_t>(random_() % bound); }

  command next() {
    switch (below(16)) {
      case 0:
      case 1:
      case 2: return receive(sku(), 1 + below(12), warehouse());
      case 3: return receive(sku(), -1 - below(4), warehouse());
      case 4: return policy();
      case 5: return order{recent_id(), millis{1 + below(400)}};
      case 6:
      case 7: return pay{recent_id()};
      case 8: return ship{recent_id()};
      case 9: return cancel{recent_id(), below(2) == 0};
      default: return reservation();
    }
  }

  static inline const std::vector<sku_name> skus{"A", "B", "C"};

private:
  sku_name sku() { return skus[below(std::ssize(skus))]; }
  warehouse_name warehouse() { return below(2) == 0 ? "east" : "west"; }
  reservation_id recent_id() { return fmt::format("o{}", ids_ - below(8)); }

  reserve reservation() {
    reserve request{.id = below(8) == 0 ? recent_id() : fmt::format("o{}", ++ids_),
                    .state = static_cast<hold_state>(below(3)),
                    .ttl = millis{1 + below(400)}};
    if (below(2) == 0) request.channel = below(2) == 0 ? "web" : "shop";
    for (std::int64_t count = 1 + below(3); count > 0; --count) {
      request.lines.push_back(
          {sku(), 1 + below(3), below(4) == 0 ? std::optional{warehouse()} : std::nullopt});
    }
    return request;
  }

  set_policy policy() {
    return fresh({.sku = sku(),
                  .warehouse = warehouse(),
                  .safety = below(3),
                  .priority = below(2),
                  .quotas = {{{"shop", below(4), below(4)}, {"web", below(4), below(4), below(3) > 0}}},
                  .buckets = below(5)});
  }

  std::mt19937_64 random_;
  std::int64_t ids_ = 0;
};

}  // namespace holdfast::testing
